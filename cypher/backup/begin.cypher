// Start to restore a story, under a uid that no reader looks for.
CREATE (story:Loregraph:Story)
SET story = $properties, story.staged = datetime()
