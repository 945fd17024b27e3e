// A story's sources in reading order, each with its current draft's id, and whether that can be loaded.
MATCH (source:Source {story: $story})
OPTIONAL MATCH (draft:Loregraph {uid: $story + '/Draft/' + source.draft})
RETURN source.name AS name, source.draft AS draft, draft IS NOT NULL AND NOT EXISTS {
  UNWIND draft.bases AS id
  OPTIONAL MATCH (base:Loregraph {uid: $story + '/Draft/' + id})
  WITH base WHERE base IS NULL
  RETURN 1
} AS whole
ORDER BY source.order
