// One story. $uid is 'story/' and its name in lower case. Its `id` is the $story of the other queries.
MATCH (story:Loregraph {uid: $uid})
WITH story {.id, .name, .revision} AS story
OPTIONAL MATCH (commit:Loregraph {uid: 'commit/' + $uid})
RETURN story, commit IS NOT NULL AS committing
