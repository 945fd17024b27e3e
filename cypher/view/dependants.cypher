// What later scenes in the view take for granted, of the $facts or of what was learned in the scene $scene.
MATCH (dependency:Dependency {story: $story})-[:NEEDS]->(needed:Fact|Belief)
WHERE dependency.told <= $told AND dependency.scene <> $scene
  AND $unseen[toString(dependency.told / $stride)] IS NULL
  AND (needed:Fact AND needed.id IN $facts OR needed:Belief AND needed.scene = $scene)
WITH DISTINCT dependency
RETURN properties(dependency) AS dependency
ORDER BY dependency.told, dependency.id
