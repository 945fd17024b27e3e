// The author's decisions of some $kinds that stand, in the order in which they were made.
MATCH (decision:Decision {story: $story, active: true}) WHERE decision.kind IN $kinds
RETURN decision.id AS id, decision.body AS body
ORDER BY decision.revision, decision.order
