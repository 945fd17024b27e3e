// Entities that are related to themselves, or merged into themselves by any chain.
MATCH (entity:Entity {story: $story}) WHERE entity.id IS NOT NULL
  AND (EXISTS { (entity)-->(entity) } OR EXISTS { (entity)-[:SAME_AS*]->(entity) })
RETURN count(*) AS count, min(entity.name) AS example
