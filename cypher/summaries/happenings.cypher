// In every scene, the sentences that were read as an event or a death, with their weights. A view takes its own scenes.
MATCH (scene:Scene {story: $story}) WHERE scene.id IS NOT NULL
RETURN scene.id AS id, COLLECT {
  MATCH (scene)<-[:FOUND_IN]-(told:Evidence|Excerpt)
  WHERE told.start IS NOT NULL AND told.weight IS NOT NULL
    AND (told.category = 'event' OR (told:Evidence AND told.category = 'life'))
  RETURN [told.start, told.end, told.weight]
} AS happenings
