// One story. $uid is 'story/' and its name in lower case. Its `id` is the $story of the other queries.
MATCH (story:Loregraph {uid: $uid})
RETURN story.id AS id, story.name AS name, story.revision AS revision
