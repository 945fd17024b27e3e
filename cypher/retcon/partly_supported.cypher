// The dependencies on facts that lose some of their $evidence, with where the lost and the other evidence is told.
// $lost is $evidence as a map. In a branching story, the routes decide which of them break.
UNWIND $evidence AS id
MATCH (gone:Loregraph {uid: $story + '/Evidence/' + id})-[:SUPPORTS]->(fact)<-[:NEEDS]-(dependency:Dependency)
WITH fact, dependency, collect(gone.told) AS lost
RETURN properties(dependency) AS dependency, lost, COLLECT {
  MATCH (fact)<-[:SUPPORTS]-(other:Evidence)
  // The same test of the scene's own statement as in needing.cypher.
  WHERE $lost[other.id] IS NULL
    AND (other.scene IS NULL OR other.scene <> dependency.scene OR fact.state IS NULL AND dependency.kind <> 'event')
  RETURN other.told
} AS kept
