// Hide a story and free its name.
MATCH (story:Loregraph {uid: $uid})
SET story.uid = 'discarded/' + story.id, story.discarded = true, story.revision = story.revision + 1
