// A story's own node, in the shape of backup/nodes.
MATCH (node:Loregraph {uid: $uid})
RETURN node.uid AS uid, labels(node) AS labels, properties(node) AS properties, [] AS edges
