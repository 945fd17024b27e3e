// The evidence and beliefs that go when $scenes are cut, $entities are deleted, or $facts stop being true.
CALL () {
  MATCH (scene:Scene {story: $story}) WHERE scene.id IN $scenes
  MATCH (scene)<-[:FOUND_IN]-(told:Evidence|Belief)
  RETURN told
  UNION
  MATCH (entity:Entity {story: $story}) WHERE entity.id IN $entities
  MATCH (entity)<-[:ABOUT|LEARNED_FROM|BELIEVED_BY]-(told:Belief)
  RETURN told
  UNION
  CALL () {
    UNWIND $facts AS id
    MATCH (fact:Loregraph {uid: $story + '/Fact/' + id})
    RETURN fact
    UNION
    MATCH (entity:Entity {story: $story}) WHERE entity.id IN $entities
    MATCH (entity)<-[:ABOUT|INVOLVES]-(fact:Fact)
    RETURN fact
  }
  MATCH (fact)<-[:SUPPORTS]-(evidence:Evidence)
  // A fact takes with it the beliefs that say the same, from the world time $start on.
  OPTIONAL MATCH (belief:Belief {story: $story, topic: evidence.topic})
  WHERE belief.slot = evidence.slot AND belief.answer = evidence.answer AND belief.negated = evidence.negated
    AND belief.when >= $start
    // For a state, only the beliefs that were formed while it held.
    AND (fact.state IS NULL OR fact.since <= belief.when < coalesce(fact.until, belief.when + 1))
  UNWIND [evidence, belief] AS told
  RETURN told
}
RETURN collect(CASE WHEN told:Evidence THEN told.id END) AS evidence,
       collect(CASE WHEN told:Belief THEN told.id END) AS beliefs
