// Drop the edges of the nodes in $rows, which are about to be rewritten or deleted.
// Returns those nodes that other edges were drawn from, as they were.
UNWIND $rows AS uid
MATCH (node:Loregraph {uid: uid})
CALL (node) {
  MATCH (node)-[edge]->()
  DELETE edge
}
WITH node WHERE node:Entity|Mention|Fact|Evidence|Belief
RETURN DISTINCT split(node.uid, '/')[1] AS label,
       CASE WHEN node:Entity THEN node {.id, .same_as} ELSE node {.entity, .subject, .topic, .slot} END AS values
