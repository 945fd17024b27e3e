// Delete one batch of a discarded story's nodes.
MATCH (node:Loregraph {story: $story}) WHERE node.uid <> 'discarded/' + $story
WITH node LIMIT 20000
DETACH DELETE node
RETURN count(*) AS deleted
