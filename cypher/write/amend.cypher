// Give decisions new $bodies, by id, after a draft changed what they quote. The audit trail has the old ones.
UNWIND keys($bodies) AS id
MATCH (decision:Loregraph {uid: $story + '/Decision/' + id})
SET decision.body = $bodies[id]
