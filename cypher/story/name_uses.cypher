// How often the text calls each entity by each name: what an entity keeps its id by in the next draft.
MATCH (alias:Alias {story: $story}) WHERE alias.told IS NOT NULL
RETURN alias.entity AS entity, alias.name AS name, alias.uses AS uses
