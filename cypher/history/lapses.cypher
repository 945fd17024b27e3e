// The decisions that the current draft gives nothing to apply to.
MATCH (lapse:Lapse {story: $story})
RETURN lapse.id AS decision, lapse.name AS what, lapse.why AS why
ORDER BY what, decision
