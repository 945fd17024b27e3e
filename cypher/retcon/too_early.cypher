// The dependencies of $scenes on things that would not have been told yet if the scenes came at $told.
MATCH (scene:Scene {story: $story}) WHERE scene.id IN $scenes
MATCH (scene)<-[:FOUND_IN]-(dependency:Dependency)-[:NEEDS]->(needed:Fact|Belief)
WHERE needed.told >= $told AND needed.told < $first
RETURN properties(dependency) AS dependency
