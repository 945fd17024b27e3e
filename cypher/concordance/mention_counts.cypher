// How often each of $entities is referred to in each scene so far.
MATCH (mention:Mention {story: $story}) WHERE mention.entity IN $entities
  AND mention.told <= $told AND mention.when <= $when AND $unseen[toString(mention.told / $stride)] IS NULL
RETURN mention.entity AS entity, mention.scene AS scene, mention.count AS count
