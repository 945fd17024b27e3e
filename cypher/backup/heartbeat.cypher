// Record that a restore is still running. Returns no row if it timed out and was discarded.
MATCH (story:Loregraph {uid: 'staged/' + $story})
SET story.staged = datetime()
RETURN story.id AS story
