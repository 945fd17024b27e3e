// How many deletions were interrupted, and restores that have long been silent.
RETURN COUNT { MATCH (story:Loregraph) WHERE story.uid STARTS WITH 'discarded/' } + COUNT {
  MATCH (story:Loregraph) WHERE story.uid STARTS WITH 'staged/' AND story.staged < datetime() - duration({hours: 1})
} AS count
