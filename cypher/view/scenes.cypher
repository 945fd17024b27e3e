// The $scenes that a view has reached, with who is in each.
MATCH (scene:Scene {story: $story}) WHERE scene.id IN $scenes
OPTIONAL MATCH (scene)<-[:FOUND_IN]-(mention:Mention)
WITH scene, mention ORDER BY mention.count DESC, mention.entity
RETURN scene {.id, .text, .viewpoint} AS scene, collect(mention {.entity, .present}) AS mentions
