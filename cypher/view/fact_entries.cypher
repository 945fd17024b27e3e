// The author's entries that each fact is made of, and whether the text has it too.
MATCH (fact:Fact {story: $story}) WHERE fact.subject IS NOT NULL
MATCH (fact)<-[:SUPPORTS]-(evidence:Evidence)
WITH fact, evidence ORDER BY evidence.told, evidence.entry
WITH fact, collect(DISTINCT evidence.entry) AS entries, count(evidence.entry) < count(*) AS also_read
WHERE entries <> []
RETURN fact.id AS fact, entries, also_read
