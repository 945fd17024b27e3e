// Every entity with its names, and how much a view has seen of it. Merged ones come one by one.
MATCH (entity:Entity {story: $story}) WHERE entity.id IS NOT NULL
CALL (entity) {
  MATCH (mention:Mention {story: $story, entity: entity.id})
  WHERE mention.told <= $told AND mention.when <= $when AND $unseen[toString(mention.told / $stride)] IS NULL
  RETURN sum(mention.count) AS mentions, count(*) AS scenes, max(toInteger(mention.present)) = 1 AS present
}
CALL (entity) {
  MATCH (entity)-[:SAME_AS*0..]->(:Entity)<-[:NAMES]-(alias:Alias {entity: entity.id})
  // The author may ask by a name that is told later. A reader may not.
  WITH alias, head([at IN [alias.told] + coalesce(alias.retold, [])
                    WHERE $since <= at <= $hindsight AND $off_route[toString(at / $stride)] IS NULL]) AS told
  WHERE told IS NOT NULL
  WITH alias, told ORDER BY alias.rank
  RETURN collect(alias {.name, .uses, told: told}) AS names
}
WITH entity, mentions, scenes, present, names,
     $since <= entity.told <= $told AND $unseen[toString(entity.told / $stride)] IS NULL AS entered
WHERE names <> []
RETURN entity.id AS id, entity.type AS type, entity.origin AS origin, entity.when AS when,
       names, mentions, scenes, present,
       CASE WHEN entered THEN entity.synopsis END AS synopsis,
       CASE WHEN entered THEN entity.properties END AS properties
