// The decisions that stand, in the order they apply: those from story files, then those made by hand.
MATCH (decision:Decision {story: $story, active: true})
RETURN decision.id AS id, decision.body AS body, decision.source AS source
ORDER BY decision.source IS NULL, decision.revision, decision.order
