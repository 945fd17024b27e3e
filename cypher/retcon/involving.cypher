// All that is told or believed of $entities, by them or from them: what goes if they are deleted.
CALL () {
  MATCH (fact:Fact {story: $story}) WHERE fact.subject IN $entities
  RETURN fact
  UNION
  MATCH (fact:Fact {story: $story}) WHERE fact.other IN $entities
  RETURN fact
}
WITH collect(fact.id) AS facts
OPTIONAL MATCH (entity:Entity {story: $story}) WHERE entity.id IN $entities
OPTIONAL MATCH (entity)<-[:ABOUT|LEARNED_FROM|BELIEVED_BY]-(belief:Belief)
RETURN facts, collect(DISTINCT belief.id) AS beliefs
