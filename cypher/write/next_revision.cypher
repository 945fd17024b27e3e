// Begin a write. Setting a property takes the story's lock, so its writers go one at a time.
MERGE (story:Loregraph {uid: $uid})
ON CREATE SET story:Story, story.id = $story, story.story = $story, story.name = $name, story.revision = 0
SET story.changed = datetime()
WITH story, story.reader AS earlier_reader
SET story.revision = story.revision + 1, story.reader = $reader
RETURN story.id AS story, story.revision AS revision, earlier_reader
