// The dependencies that break directly: on $entities, on $beliefs, or on facts whose $evidence is gone.
// $lost is $evidence as a map. $kinds narrows the first: a death leaves alone what only needs the person to have existed.
CALL () {
  MATCH (dependency:Dependency {story: $story})
  WHERE dependency.entity IN $entities AND ($kinds IS NULL OR dependency.kind IN $kinds)
  RETURN dependency
  UNION
  UNWIND $beliefs AS id
  MATCH (:Loregraph {uid: $story + '/Belief/' + id})<-[:NEEDS]-(dependency:Dependency)
  RETURN dependency
  UNION
  UNWIND $evidence AS id
  MATCH (:Loregraph {uid: $story + '/Evidence/' + id})-[:SUPPORTS]->(fact)<-[:NEEDS]-(dependency:Dependency)
  WITH DISTINCT fact, dependency
  // Earlier evidence still supports it. So does the scene's own statement of a trait, but not of an event.
  WHERE NOT EXISTS {
    (fact)<-[:SUPPORTS]-(other:Evidence)
    WHERE $lost[other.id] IS NULL AND CASE
      WHEN other.scene = dependency.scene THEN fact.state IS NULL AND dependency.kind <> 'event'
      ELSE other.told < dependency.told END
  }
  RETURN dependency
}
RETURN properties(dependency) AS dependency
