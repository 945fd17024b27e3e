// Every scene's viewpoint, a model's summary of it, and who is there, the most mentioned first. A view takes its own scenes.
MATCH (scene:Scene {story: $story}) WHERE scene.id IS NOT NULL
RETURN scene.id AS id, scene.viewpoint AS viewpoint, scene.summary AS summary, COLLECT {
  MATCH (scene)<-[:FOUND_IN]-(mention:Mention) WHERE mention.present
  RETURN mention.entity ORDER BY mention.count DESC, mention.entity
} AS present
