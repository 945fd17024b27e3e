// What breaks if $scenes, which start at $first, come at the earlier $told.
MATCH (scene:Scene {story: $story}) WHERE scene.id IN $scenes
CALL (scene) {
  // They need things that would not have been told yet.
  MATCH (scene)<-[:FOUND_IN]-(dependency:Dependency)-[:NEEDS]->(needed:Fact|Belief)
  WHERE $told <= needed.told < $first
  RETURN dependency
  UNION
  // The scenes that they are moved past need someone who would be dead by then, or something destroyed.
  MATCH (scene)<-[:FOUND_IN]-(:Evidence)-[:SUPPORTS]->(ending:Fact {state: 'life'})
  MATCH (ending)-[:ABOUT]->(:Entity)<-[:NEEDS]-(dependency:Dependency)
  WHERE ending.value IN $ends AND dependency.kind IN ['alive', 'item'] AND $told <= dependency.told < $first
  RETURN dependency
}
RETURN properties(dependency) AS dependency
