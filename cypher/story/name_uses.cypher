// How often the text calls each entity by each name: what an entity keeps its id by in the next draft.
MATCH (alias:Alias {story: $story}) WHERE alias.told IS NOT NULL
RETURN collect([alias.entity, alias.name, alias.uses]) AS names
