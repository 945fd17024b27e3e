// What kind of thing has this id, as it is stored.
UNWIND ['Fact', 'Belief', 'Dependency', 'Claim', 'Excerpt'] AS label
MATCH (item:Loregraph {uid: $story + '/' + label + '/' + $id})
RETURN label, properties(item) AS item,
       [(item)<-[:SUPPORTS]-(evidence:Evidence) | properties(evidence)] AS evidence
