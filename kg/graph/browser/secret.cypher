// How a secret spread
// Who came to believe, or heard, something with $secret in it, and from whom. The table has it in order.
MATCH (story:Story {name: $story_name})
CALL (story) {
  MATCH (belief:Belief {story: story.id})-[r:BELIEVED_BY]->(who)
  WHERE belief.holder IS NOT NULL AND belief.accuracy IS NOT NULL AND toLower(belief.name) CONTAINS toLower($secret)
  RETURN belief AS told, r, who, r.starts AS chapter, belief.learned AS how
  UNION ALL
  MATCH (scene:Scene {story: story.id})<-[:FOUND_IN]-(speech:Speech)-[r:HEARD_BY]->(who)
  WHERE scene.id IS NOT NULL AND toLower(speech.quote) CONTAINS toLower($secret)
  RETURN speech AS told, r, who, head([(scene)-[:PART_OF]->(chapter) | chapter.name]) AS chapter, 'heard' AS how
}
OPTIONAL MATCH source = (told)-[:LEARNED_FROM|SPOKEN_BY]->(teller)
RETURN chapter, who.name AS name, how, teller.name AS from, told.name AS what, told.accuracy AS accuracy,
       [told, r, who, source] AS picture
ORDER BY told.told, name
