// Delete the edges that were drawn from the facts of $entities, and return what to draw them from again.
// A merge has moved the facts to the survivor by now. States with no edge count too, as they end others.
UNWIND $entities AS id
MATCH (:Loregraph {uid: $story + '/Entity/' + id})-[:SAME_AS*0..]->(entity:Entity)
WITH DISTINCT entity
CALL (entity) {
  MATCH (entity)-[old]->() WHERE NOT type(old) IN ['SAME_AS', 'PRESENT_IN', 'MENTIONED_IN']
  DELETE old
}
RETURN entity.uid AS entity, COLLECT {
  MATCH (entity)<-[:ABOUT]-(fact:Fact) WHERE fact.edge IS NOT NULL OR fact.state IS NOT NULL
  RETURN fact {.uid, .id, .name, .subject, .edge, .value, .state, .until,
               other: head([(fact)-[:INVOLVES]->(other) | other.uid]),
               evidence: [(fact)<-[:SUPPORTS]-(one) | [one.told, one.when, one.until_told, one.until]]}
  ORDER BY fact.id
} AS facts
