// The ids of all of a story's entities, for redrawing every edge.
MATCH (entity:Entity {story: $story}) WHERE entity.id IS NOT NULL
RETURN collect(entity.id) AS ids
