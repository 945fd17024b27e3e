// Show that a restore is still at work. There is no row if it was given up for dead and discarded.
MATCH (story:Loregraph {uid: 'staged/' + $story})
SET story.staged = datetime()
RETURN story.id AS story
