// Wait for the story's lock, which a writer holds until its revision is committed or has failed.
MATCH (story:Loregraph {uid: $uid})
SET story.name = story.name
WITH story
OPTIONAL MATCH (commit:Loregraph {uid: 'commit/' + $uid})
DELETE commit
RETURN story {.id, .name, .revision} AS story
