// The beliefs that are lost, and the facts left with no evidence, once the dependencies with these $ids break.
// $evidence and $beliefs are what the retcon removes directly. The facts in the map $upheld stay.
CALL () {
  UNWIND $ids AS id
  MATCH (cause:Loregraph {uid: $story + '/Dependency/' + id})-[:FOUND_IN]->()<-[:FOUND_IN]-(told:Evidence|Belief)
  // The same test as in spread.cypher.
  WHERE cause.origin = 'author' OR (
    (told:Belief OR cause.kind <> 'knowledge') AND coalesce(cause.slot, told.slot) = told.slot
    AND any(key IN [told.subject, told.other, told.holder, told.source]
            WHERE coalesce($same[key], key) = coalesce($same[cause.entity], cause.entity)))
  RETURN told, id AS cause
  UNION ALL
  UNWIND [id IN $evidence | '/Evidence/' + id] + [id IN $beliefs | '/Belief/' + id] AS key
  MATCH (told:Loregraph {uid: $story + key})
  RETURN told, null AS cause
}
WITH collect(CASE WHEN told:Belief THEN [told.id, told.holder, cause] END) AS beliefs,
     collect(DISTINCT CASE WHEN told:Evidence THEN told END) AS evidence
RETURN beliefs, COLLECT {
  UNWIND evidence AS told
  MATCH (told)-[:SUPPORTS]->(fact) WHERE $upheld[fact.id] IS NULL
  WITH fact, count(told) AS lost WHERE lost = COUNT { (fact)<-[:SUPPORTS]-() }
  RETURN fact.id
} AS facts
