// The dependencies of $scenes on people and things that would be dead or destroyed if the scenes came at $told.
MATCH (scene:Scene {story: $story}) WHERE scene.id IN $scenes
MATCH (scene)<-[:FOUND_IN]-(dependency:Dependency)-[:NEEDS]->(entity:Entity)
WITH DISTINCT dependency, entity
MATCH (entity)<-[:ABOUT]-(ending:Fact {state: 'life'})
WHERE dependency.kind IN ['alive', 'item'] AND ending.value IN $ends
  AND dependency.told < ending.told <= $told
  AND NOT EXISTS { (ending)<-[:SUPPORTS]-(evidence:Evidence) WHERE evidence.scene IN $scenes }
RETURN DISTINCT properties(dependency) AS dependency
