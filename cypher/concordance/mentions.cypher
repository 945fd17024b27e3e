// Where $entities are referred to so far, by name or pronoun.
MATCH (mention:Mention {story: $story}) WHERE mention.entity IN $entities
  AND mention.told <= $told AND mention.when <= $when AND $unseen[toString(mention.told / $stride)] IS NULL
RETURN mention.entity AS entity, mention.scene AS scene, mention.starts AS starts, mention.ends AS ends
