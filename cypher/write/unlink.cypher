// Drop the edges of the nodes in $rows, which are about to be rewritten or deleted.
// Returns the entities whose own edges were drawn from those nodes.
UNWIND $rows AS uid
MATCH (node:Loregraph {uid: uid})-[edge]->(target)
WITH edge, CASE WHEN type(edge) = 'REFERS_TO' OR (node:Fact AND type(edge) = 'ABOUT') THEN target.uid END AS entity
DELETE edge
RETURN collect(DISTINCT entity) AS touched
