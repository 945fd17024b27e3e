// Whom each of $entities is merged into, and by which decision, if by one.
MATCH (entity:Entity {story: $story}) WHERE entity.id IN $entities AND entity.same_as IS NOT NULL
RETURN entity.id AS id, entity.same_as AS into, entity.same_as_decision AS decision
