// Withdraw decisions. They stay, for the audit trail and for undo.
UNWIND $decisions AS id
MATCH (decision:Loregraph {uid: $story + '/Decision/' + id})
SET decision.active = false
