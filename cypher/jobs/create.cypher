// Store a job, unless its story has just been deleted.
MATCH (story:Loregraph {uid: $uid}) WHERE story.id = $row.properties.story
CREATE (job:Loregraph:Job)-[:WORKS_ON]->(story)
SET job = $row.properties
