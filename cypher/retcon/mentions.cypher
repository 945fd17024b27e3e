// The scenes that mention $entities from the world time $start on.
MATCH (mention:Mention {story: $story}) WHERE mention.entity IN $entities AND mention.when >= $start
RETURN collect([mention.scene, mention.told]) AS mentions
