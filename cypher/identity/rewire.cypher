// Carry out merges and unmerges: an edge's `meant` lists its original targets; move it to their survivors.
// It looks at the $changed entities (uids) and at all that are merged into another.
CALL () {
  UNWIND $changed AS uid
  MATCH (entity:Loregraph {uid: uid})
  RETURN entity
  UNION
  MATCH (entity:Entity {story: $story}) WHERE entity.same_as IS NOT NULL
  RETURN entity
}
// An edge is in the wrong place if its entity is merged away, or no longer includes whom it was meant for.
MATCH (entity)<-[edge]-(owner)
WHERE edge.meant IS NOT NULL
  AND (entity.same_as IS NOT NULL OR any(id IN edge.meant WHERE id <> entity.id
       AND NOT id IN [(member)-[:SAME_AS*]->(entity) | member.id]))
// Redraw all the owner's edges of that type: collapse duplicates on merge, and restore them on unmerge.
WITH DISTINCT owner, type(edge) AS type
CALL (owner, type) {
  MATCH (owner)-[edge]->(:Entity) WHERE type(edge) = type
  WITH collect(edge) AS edges, collect(edge.meant) AS meant
  FOREACH (edge IN edges | DELETE edge)
  WITH meant
  UNWIND meant AS ids
  UNWIND ids AS id
  MATCH (:Entity {story: $story, id: id})-[:SAME_AS*0..]->(survivor:Entity) WHERE survivor.same_as IS NULL
  WITH survivor, id ORDER BY id
  WITH survivor, collect(id) AS ids
  CREATE (owner)-[:$(type) {meant: ids}]->(survivor)
}
// Return the subjects of the moved facts, whose relationship edges must be redrawn.
RETURN collect(DISTINCT CASE WHEN owner:Fact THEN owner.subject END) AS subjects
