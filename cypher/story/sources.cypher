// A story's sources in reading order, each with its current draft.
MATCH (source:Source {story: $story})
OPTIONAL MATCH (draft:Loregraph {uid: $story + '/Draft/' + source.draft})
RETURN source.name AS name, draft.packed AS packed
ORDER BY source.order
