// The author's style rules that stand, in the order in which they were made.
MATCH (decision:Decision {story: $story, active: true}) WHERE decision.kind IN ['term_rule', 'voice_rule']
RETURN decision.id AS id, decision.body AS body
ORDER BY decision.revision, decision.order
