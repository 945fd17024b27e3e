// Every scene's text, with where each entity is mentioned and where each character speaks.
MATCH (scene:Scene {story: $story}) WHERE scene.id IS NOT NULL
RETURN scene.id AS scene, scene.text AS text,
       [(scene)<-[:FOUND_IN]-(mention:Mention) |
        [mention.entity, coalesce(mention.starts, []), coalesce(mention.ends, []), mention.present]] AS mentions,
       [(scene)<-[:FOUND_IN]-(speech:Speech) WHERE speech.speaker IS NOT NULL |
        [speech.speaker, speech.start, speech.end]] AS speech
