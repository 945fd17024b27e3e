// $entities, whatever they may be in or held by in the view, at any depth, and whatever they may hold.
// Each comes with those merged into it, which the view may not yet know to be the same.
MATCH (entity:Entity {story: $story}) WHERE entity.id IN $entities
MATCH (entity)-[:SAME_AS*0..]->(survivor:Entity) WHERE survivor.same_as IS NULL
WITH DISTINCT survivor
CALL (survivor) {
  MATCH ANY SHORTEST (survivor) (
    ()-[edge:IS_IN|HELD_BY]->()
    WHERE edge.told <= $told AND ($ended OR NOT coalesce(edge.end_told <= $told AND edge.end_when <= $when, false))
  )* (found)
  RETURN found
  UNION
  MATCH (survivor)<-[edge:HELD_BY]-(found)
  WHERE edge.told <= $told AND ($ended OR NOT coalesce(edge.end_told <= $told AND edge.end_when <= $when, false))
  RETURN found
}
UNWIND [found.id] + coalesce(found.members, []) AS entity
RETURN DISTINCT entity
