// The books, of any story, whose text has at least $fewest of the $phrases. Those with the most come first.
MATCH (story:Loregraph) WHERE story.uid STARTS WITH 'story/'
MATCH (story)<-[:PART_OF]-(source:Source)<-[:PART_OF]-(:Chapter)<-[:PART_OF]-(scene:Scene)
WITH story, source, scene.text AS text
UNWIND [phrase IN $phrases WHERE text CONTAINS phrase] AS phrase
WITH story, source, count(DISTINCT phrase) AS hits WHERE hits >= $fewest
RETURN story.name AS story, source.name AS source, source.words AS words, hits
ORDER BY hits DESC, story
