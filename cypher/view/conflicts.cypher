// The open conflicts. The view drops those of which it has only one side.
MATCH (conflict:Conflict {story: $story}) WHERE conflict.status = 'open' AND conflict.told <= $hindsight
RETURN conflict.id AS id, conflict.name AS reason, conflict.facts AS facts,
       [(conflict)-[:BETWEEN]->(fact:Fact) | fact.subject] AS subjects
ORDER BY id
