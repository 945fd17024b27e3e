// Redraw the edges that lead from $entities to scenes and to other entities, from their mentions and facts.
UNWIND $entities AS uid
MATCH (:Loregraph {uid: uid})-[:SAME_AS*0..]->(entity:Entity)
WITH DISTINCT entity
CALL (entity) {
  MATCH (entity)-[old]->() WHERE type(old) <> 'SAME_AS'
  DELETE old
}
CALL (entity) {
  MATCH (entity)<-[:REFERS_TO]-(mention:Mention)-[:FOUND_IN]->(scene:Scene)
  WITH scene, sum(mention.count) AS mentions, max(toInteger(mention.present)) = 1 AS present
  CREATE (entity)-[:$(CASE WHEN present THEN 'PRESENT_IN' ELSE 'MENTIONED_IN' END) {mentions: mentions}]->(scene)
}
CALL (entity) {
  // No self-loops, which a merge would make of a fact that joins its two sides.
  MATCH (entity)<-[:ABOUT]-(fact:Fact)-[:INVOLVES]->(other:Entity)
  WHERE fact.edge IS NOT NULL AND other <> entity
  WITH other, fact ORDER BY fact.id
  // Facts that say the same share an edge, except each stay in a place.
  WITH other, fact.edge AS type, fact.value AS role, fact.until AS until,
       collect(fact.id) AS facts, min(fact.since) AS since, min(fact.told) AS told
  CREATE (entity)-[edge:$(type)]->(other)
  SET edge = {role: role, facts: facts, since: since, until: until, told: told}
}
