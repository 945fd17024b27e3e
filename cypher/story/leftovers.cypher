// Every story whose nodes are yet to be purged: those discarded, and restores with no heartbeat for an hour.
OPTIONAL MATCH (story:Loregraph) WHERE story.uid STARTS WITH 'staged/'
  AND story.staged < datetime() - duration({hours: 1})
SET story.uid = 'discarded/' + story.id, story.discarded = true
WITH count(*) AS done
MATCH (discarded:Loregraph) WHERE discarded.uid STARTS WITH 'discarded/'
RETURN discarded.id AS story
