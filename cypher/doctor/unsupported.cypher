// Facts with no evidence, and evidence that was read but has no quote.
MATCH (fact:Fact {story: $story}) WHERE fact.subject IS NOT NULL
  AND NOT EXISTS {
    (fact)<-[:SUPPORTS]-(evidence:Evidence) WHERE evidence.quote IS NOT NULL OR evidence.entry IS NOT NULL
  }
RETURN count(*) AS count, min(fact.name) AS example
