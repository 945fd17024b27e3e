// Redraw the edges from $entities to the scenes that they are in, from their mentions.
UNWIND $entities AS id
MATCH (:Loregraph {uid: $story + '/Entity/' + id})-[:SAME_AS*0..]->(entity:Entity)
WITH DISTINCT entity
CALL (entity) {
  MATCH (entity)-[old:PRESENT_IN|MENTIONED_IN]->()
  DELETE old
}
CALL (entity) {
  MATCH (entity)<-[:REFERS_TO]-(mention:Mention)-[:FOUND_IN]->(scene:Scene)
  WITH scene, sum(mention.count) AS mentions, max(toInteger(mention.present)) = 1 AS present
  CREATE (entity)-[:$(CASE WHEN present THEN 'PRESENT_IN' ELSE 'MENTIONED_IN' END) {mentions: mentions}]->(scene)
}
