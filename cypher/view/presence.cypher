// Every scene so far in which each of $entities is present or mentioned.
MATCH (entity:Entity {story: $story}) WHERE entity.id IN $entities
MATCH (entity)-[:SAME_AS*0..]->(survivor:Entity) WHERE survivor.same_as IS NULL
MATCH (survivor)-[edge:PRESENT_IN|MENTIONED_IN]->(scene)
WHERE scene.order * $stride <= $told AND scene.world_order * $stride <= $when AND $unseen[toString(scene.order)] IS NULL
// Merged entities share an edge, and the view may not yet know them to be the same. Their mentions stay apart.
UNWIND CASE WHEN survivor.members IS NULL THEN [type(edge) = 'PRESENT_IN']
       ELSE [(scene)<-[:FOUND_IN]-(mention:Mention) WHERE mention.entity = entity.id | mention.present] END AS present
WITH entity, scene, present ORDER BY scene.order
RETURN entity.id AS entity, scene.id AS scene, present
