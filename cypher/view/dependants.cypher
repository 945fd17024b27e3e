// What later scenes in the view take for granted, of the $facts or of what was learned in the scene $scene.
CALL () {
  UNWIND $facts AS id
  MATCH (needed:Loregraph {uid: $story + '/Fact/' + id})
  RETURN needed
  UNION
  MATCH (:Scene {story: $story, id: $scene})<-[:FOUND_IN]-(needed:Belief)
  RETURN needed
}
MATCH (needed)<-[:NEEDS]-(dependency)
WHERE dependency.told <= $told AND dependency.scene <> $scene
  AND $unseen[toString(dependency.told / $stride)] IS NULL
WITH DISTINCT dependency
RETURN properties(dependency) AS dependency
ORDER BY dependency.told, dependency.id
