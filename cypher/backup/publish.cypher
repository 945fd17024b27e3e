// Make a restored story visible, by giving it the $uid of its name.
MATCH (story:Loregraph {uid: 'staged/' + $story})
SET story.uid = $uid
REMOVE story.staged
RETURN story.id AS story
