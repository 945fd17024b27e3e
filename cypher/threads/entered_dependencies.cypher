// What the author has said that scenes take for granted, in reading order.
MATCH (scene:Scene {story: $story}) WHERE scene.id IS NOT NULL
MATCH (scene)<-[:FOUND_IN]-(dependency:Dependency {origin: 'author'})
RETURN properties(dependency) AS dependency
ORDER BY dependency.told, dependency.id
