// Every scene so far in which each of $entities is present or mentioned.
MATCH (mention:Mention {story: $story}) WHERE mention.entity IN $entities
  AND mention.told <= $told AND mention.when <= $when AND $unseen[toString(mention.told / $stride)] IS NULL
RETURN mention.entity AS entity, mention.scene AS scene, mention.present AS present
ORDER BY mention.told
