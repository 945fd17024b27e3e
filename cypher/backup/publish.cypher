// Bring a restored story into sight, under the name that $uid stands for.
MATCH (story:Loregraph {uid: 'staged/' + $story})
SET story.uid = $uid
REMOVE story.staged
RETURN story.id AS story
