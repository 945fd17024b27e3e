// Entities that have no name to be found by, and scenes whose text has no passage to be searched in.
CALL () {
  MATCH (node:Entity {story: $story}) WHERE node.id IS NOT NULL AND node.same_as IS NULL
  WITH node WHERE NOT 'NAMES' IN [(node)<-[edge]-() | type(edge)]
  RETURN node
  UNION
  MATCH (node:Scene {story: $story}) WHERE node.id IS NOT NULL
  WITH node WHERE node.text =~ '(?sU).*\\w.*' AND none(found IN [(node)<--(other) | other] WHERE found:Passage)
  RETURN node
}
RETURN count(*) AS count, min(node.name) AS example
