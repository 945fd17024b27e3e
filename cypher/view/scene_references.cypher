// The text of $scenes, with its passages, whom each name or pronoun refers to, and who speaks each quotation.
MATCH (scene:Scene {story: $story}) WHERE scene.id IN $scenes
RETURN scene.id AS id, scene.text AS text,
       [(scene)<-[:FOUND_IN]-(passage:Passage) | [passage.start, passage.end, passage.paragraph]] AS passages,
       [(scene)<-[:FOUND_IN]-(mention:Mention) | [mention.entity, mention.starts, mention.ends]] AS mentions,
       [(scene)<-[:FOUND_IN]-(speech:Speech) WHERE speech.speaker IS NOT NULL |
        [speech.start, speech.end, speech.speaker]] AS speech
