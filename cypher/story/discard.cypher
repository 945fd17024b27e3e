// Take a story out of sight and free its name. Returns every story whose nodes are yet to be purged.
OPTIONAL MATCH (story:Loregraph {uid: $uid})
SET story.uid = 'discarded/' + story.id, story.discarded = true, story.revision = story.revision + 1
WITH count(*) AS done
MATCH (discarded:Loregraph) WHERE discarded.uid STARTS WITH 'discarded/'
RETURN discarded.id AS story
