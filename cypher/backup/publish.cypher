// Make a restored story visible, under the name that $uid stands for.
MATCH (story:Loregraph {uid: 'staged/' + $story})
SET story.uid = $uid
REMOVE story.staged
RETURN story.id AS story
