// What $scenes take for granted.
MATCH (scene:Scene {story: $story}) WHERE scene.id IN $scenes
MATCH (scene)<-[:FOUND_IN]-(dependency:Dependency)
RETURN properties(dependency) AS dependency
ORDER BY dependency.told, dependency.name, dependency.id
