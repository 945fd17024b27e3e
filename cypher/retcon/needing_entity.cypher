// The dependencies that break if $entities are gone from the world time $start on.
// $kinds narrows them: a death leaves alone what only needs the person to have existed.
MATCH (dependency:Dependency {story: $story}) WHERE dependency.entity IN $entities AND dependency.when >= $start
  AND ($kinds IS NULL OR dependency.kind IN $kinds)
RETURN properties(dependency) AS dependency
