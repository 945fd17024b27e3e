// The facts and beliefs whose ids the author chose, with their entities.
CALL () {
  MATCH (item:Fact {story: $story}) WHERE item.subject IS NOT NULL RETURN item
  UNION ALL
  MATCH (item:Belief {story: $story}) WHERE item.holder IS NOT NULL RETURN item
}
WITH item WHERE NOT item.id =~ '[a-z]+-[0-9a-f]{12}'
RETURN item.id AS id, [key IN [item.subject, item.other, item.holder] WHERE key IS NOT NULL] AS entities
