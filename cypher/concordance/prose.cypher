// The text and speech of every scene. They are loaded once for a revision, and a view takes its own scenes.
MATCH (scene:Scene {story: $story}) WHERE scene.id IS NOT NULL
RETURN scene.id AS id, scene.text AS text, scene.layout AS layout, COLLECT {
  MATCH (scene)<-[:FOUND_IN]-(speech:Speech)
  RETURN [speech.start, speech.end, speech.kind, speech.speaker, speech.guessed,
          speech.address_starts, speech.address_ends, speech.addressed]
  ORDER BY speech.start
} AS speech
