// The passages of $scenes that have at least $shortest characters, in reading order.
MATCH (scene:Scene {story: $story}) WHERE scene.id IN $scenes
MATCH (scene)<-[:FOUND_IN]-(passage:Passage) WHERE passage.end - passage.start >= $shortest
RETURN scene.id AS scene, passage.start AS start, passage.end AS end, passage.quote AS quote
ORDER BY passage.told
