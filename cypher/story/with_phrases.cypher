// The books, of any story, whose text has at least $fewest of the $phrases. Those with the most come first.
MATCH (story:Loregraph) WHERE story.uid STARTS WITH 'story/'
// Pattern comprehensions, so that the planner follows edges from the story instead of scanning a label.
UNWIND [(story)<-[:PART_OF]-(source:Source) | source] AS source
UNWIND [(source)<-[:PART_OF]-(:Chapter)<-[:PART_OF]-(scene:Scene) | scene.text] AS text
UNWIND [phrase IN $phrases WHERE text CONTAINS phrase] AS phrase
WITH story, source, count(DISTINCT phrase) AS hits WHERE hits >= $fewest
RETURN story.name AS story, source.name AS source, source.words AS words, hits
ORDER BY hits DESC, story
