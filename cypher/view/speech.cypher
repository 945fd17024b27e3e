// Every quoted span of $scenes, in reading order.
MATCH (scene:Scene {story: $story}) WHERE scene.id IN $scenes
MATCH (scene)<-[:FOUND_IN]-(speech:Speech)
RETURN speech {.told, .scene, .start, .end, .quote, .paragraph, .speaker, .addressee, .hearers} AS speech
ORDER BY speech.told
