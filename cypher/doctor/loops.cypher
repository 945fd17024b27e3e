// Entities that are related to themselves, or merged into themselves by any chain.
MATCH (entity:Entity {story: $story}) WHERE entity.id IS NOT NULL
WITH entity, [(entity)-->(other) | other] + [(entity)-[:SAME_AS*]->(other) | other] AS reached
WHERE entity IN reached
RETURN count(*) AS count, min(entity.name) AS example
