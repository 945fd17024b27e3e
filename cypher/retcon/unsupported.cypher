// The dependencies on $facts that are left with no evidence once the $lost evidence is gone.
UNWIND $facts AS id
MATCH (fact:Loregraph {uid: $story + '/Fact/' + id})
WITH fact, [(fact)<-[:SUPPORTS]-(evidence:Evidence) WHERE NOT evidence.id IN $lost | evidence] AS standing
OPTIONAL MATCH (fact)<-[:NEEDS]-(dependency:Dependency)
// Earlier evidence keeps it up. So does the scene's own telling of a lasting trait, but not of an event.
WHERE dependency.when >= $start AND none(evidence IN standing WHERE CASE
  WHEN evidence.scene = dependency.scene THEN fact.state IS NULL AND dependency.kind <> 'event'
  ELSE evidence.told < dependency.told END)
RETURN fact.id AS fact, fact.name AS name, fact.subject AS subject, standing = [] AS gone,
       collect(properties(dependency)) AS dependencies
