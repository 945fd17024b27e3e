// Every story, with its size.
MATCH (story:Loregraph) WHERE story.uid STARTS WITH 'story/'
OPTIONAL MATCH (story)<-[:PART_OF]-(source:Source)
WITH story, source ORDER BY source.order
WITH story, collect(source.name) AS sources, sum(source.chapters) AS chapters, sum(source.words) AS words
RETURN story.uid AS uid, story.name AS name, story.revision AS revision, story.changed AS changed, sources, chapters, words
ORDER BY uid
