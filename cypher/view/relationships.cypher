// The facts on the edges that tie $entities to others, in either direction, and may hold in the view.
// A merged entity's edges are on its survivor, so before a reveal the view keeps only its own part of them.
MATCH (entity:Entity {story: $story}) WHERE entity.id IN $entities
MATCH (entity)-[:SAME_AS*0..]->(survivor:Entity) WHERE survivor.same_as IS NULL
WITH DISTINCT survivor
CALL (survivor) {
  MATCH (survivor)-[edge:KIN_OF|ALLY_OF|ENEMY_OF|MEMBER_OF|OWNS|LIVES_IN|BORN_IN|KILLED_BY|RELATED_TO]-()
  WHERE edge.told <= $told
    AND ($ended OR NOT coalesce(edge.end_told <= $told AND edge.end_when <= $when, false))
  RETURN edge.facts AS facts
  UNION ALL
  // A tie between a disguise and its wearer has no edge.
  WITH survivor WHERE survivor.members IS NOT NULL
  MATCH (survivor)<-[:INVOLVES]-(fact:Fact)-[:ABOUT]->(survivor)
  RETURN [fact.id] AS facts
}
UNWIND facts AS fact
RETURN collect(DISTINCT fact) AS facts
