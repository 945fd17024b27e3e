// What the story is made from, to compare with its audit trail: each source's draft, the standing decisions,
// and which of the $drafts that it ever had are gone.
RETURN COLLECT {
  MATCH (source:Source {story: $story})
  MATCH (:Loregraph {uid: $story + '/Draft/' + source.draft})
  RETURN [source.name, source.draft]
} AS drafts, COLLECT {
  MATCH (decision:Decision {story: $story, active: true}) RETURN decision.id
} AS decisions, COLLECT {
  UNWIND $drafts AS id
  OPTIONAL MATCH (draft:Loregraph {uid: $story + '/Draft/' + id})
  WITH id WHERE draft IS NULL
  RETURN id
} AS gone
