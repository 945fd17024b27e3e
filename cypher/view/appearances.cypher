// The scenes that mention $entities so far, each with its first such sentence.
MATCH (mention:Mention {story: $story}) WHERE mention.entity IN $entities
  AND mention.told <= $told AND mention.when <= $when AND $unseen[toString(mention.told / $stride)] IS NULL
RETURN mention {.entity, .count, .present, .told, .when, .scene, .start, .end, .quote, .paragraph} AS mention
ORDER BY mention.told
