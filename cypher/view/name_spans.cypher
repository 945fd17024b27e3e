// Where each entity is referred to in the scene $scene, by name or pronoun.
MATCH (scene:Scene {story: $story, id: $scene})<-[:FOUND_IN]-(mention:Mention)
WHERE mention.told <= $told AND $unseen[toString(mention.told / $stride)] IS NULL
RETURN mention.entity AS entity, mention.starts AS starts, mention.ends AS ends
