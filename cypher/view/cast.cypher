// Every entity, name and mention with where it is told. A view takes from these whom it may name, and how.
RETURN COLLECT {
  MATCH (entity:Entity {story: $story}) WHERE entity.id IS NOT NULL
  RETURN entity {.id, .type, .origin, .told, .when, .synopsis, .properties, .same_as_told, .same_as_retold,
                 .same_as, .same_as_decision, .name, .replaced_names}
  ORDER BY entity.id
} AS entities, COLLECT {
  MATCH (alias:Alias {story: $story}) WHERE alias.told IS NOT NULL
  RETURN [alias.entity, alias.name, alias.uses, [alias.told] + coalesce(alias.retold, [])]
  ORDER BY alias.entity, alias.rank
} AS names, COLLECT {
  MATCH (mention:Mention {story: $story}) WHERE mention.entity IS NOT NULL
  RETURN [mention.entity, mention.told, mention.when, mention.count, mention.present]
} AS mentions
