// How many passages $scenes have, and those of them that have no vector yet.
MATCH (scene:Scene {story: $story}) WHERE scene.id IN $scenes
MATCH (scene)<-[:FOUND_IN]-(passage:Passage)
RETURN count(passage) AS count,
       collect(CASE WHEN passage.vector IS NULL THEN passage {.uid, .quote} END) AS missing
