// The evidence of $facts, and the beliefs that say the same, from the world time $start on.
UNWIND $facts AS id
MATCH (fact:Loregraph {uid: $story + '/Fact/' + id})<-[:SUPPORTS]-(evidence:Evidence)
OPTIONAL MATCH (belief:Belief {story: $story, topic: evidence.topic})
WHERE belief.slot = evidence.slot AND belief.answer = evidence.answer AND belief.negated = evidence.negated
  AND belief.when >= $start
  // Of a state, only those that come from this stay in it.
  AND (fact.state IS NULL OR fact.since <= belief.when < coalesce(fact.until, belief.when + 1))
RETURN fact.id AS fact, collect(DISTINCT evidence.id) AS evidence,
       collect(DISTINCT belief.id) AS beliefs
