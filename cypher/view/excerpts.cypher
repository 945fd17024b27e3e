// The sentences so far that describe $entities, the weightiest first.
MATCH (excerpt:Excerpt {story: $story}) WHERE excerpt.subject IN $entities
  AND excerpt.told <= $told AND excerpt.when <= $when AND $unseen[toString(excerpt.told / $stride)] IS NULL
WITH excerpt ORDER BY excerpt.weight DESC, excerpt.told, excerpt.words_start, excerpt.id
RETURN excerpt {.id, .subject, .category, .words, .words_start, .weight,
                .scene, .start, .end, .quote, .paragraph} AS excerpt
