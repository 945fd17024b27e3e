// How many deletions were interrupted, and how many restores have made no progress for an hour.
RETURN COUNT { MATCH (story:Loregraph) WHERE story.uid STARTS WITH 'discarded/' } + COUNT {
  MATCH (story:Loregraph) WHERE story.uid STARTS WITH 'staged/' AND story.staged < datetime() - duration({hours: 1})
} AS count
