// The author's summaries that stand, in the order in which they were written.
MATCH (decision:Decision {story: $story, active: true}) WHERE decision.kind = 'summary'
RETURN decision.body AS body
ORDER BY decision.revision, decision.order
