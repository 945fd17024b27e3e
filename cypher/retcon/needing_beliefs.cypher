// The dependencies on $beliefs: scenes in which someone uses what they would no longer have learned.
UNWIND $beliefs AS id
MATCH (belief:Loregraph {uid: $story + '/Belief/' + id})
RETURN id, belief.holder AS holder,
       [(belief)<-[:NEEDS]-(dependency:Dependency) | properties(dependency)] AS dependencies
