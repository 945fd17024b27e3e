// Delete a discarded story's own node, once the rest are gone.
MATCH (story:Loregraph {uid: 'discarded/' + $story})
DETACH DELETE story
