// The $limit passages of $scenes that are nearest to $vector, by comparing it with each one.
MATCH (scene:Scene {story: $story}) WHERE scene.id IN $scenes
MATCH (scene)<-[:FOUND_IN]-(passage:Passage)
// Neo4j scales a cosine to lie between 0 and 1.
WITH passage, 2 * vector.similarity.cosine(passage.vector, $vector) - 1 AS cosine WHERE cosine IS NOT NULL
WITH passage, cosine ORDER BY cosine DESC, passage.told LIMIT $limit
RETURN passage {.id, .told, .scene, .start, .end, .quote, .paragraph, .involves, .speakers} AS passage, cosine
