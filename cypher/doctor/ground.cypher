// What the story is made from, to compare with its audit trail: each source's draft, and the standing decisions.
RETURN COLLECT {
  MATCH (source:Source {story: $story})
  MATCH (:Loregraph {uid: $story + '/Draft/' + source.draft})
  RETURN [source.name, source.draft]
} AS drafts, COLLECT {
  MATCH (decision:Decision {story: $story, active: true}) RETURN decision.id
} AS decisions
