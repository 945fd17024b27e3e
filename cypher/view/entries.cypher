// The entities whose entries a view may show, and where each entry is told. Merged ones come one by one.
MATCH (entity:Entity {story: $story}) WHERE entity.id IS NOT NULL AND $since <= entity.told <= $told
  AND $unseen[toString(entity.told / $stride)] IS NULL
RETURN entity.id AS id, entity.told AS told
