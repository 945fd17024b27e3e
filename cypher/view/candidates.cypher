// Pairs of entities that may be one, the likeliest first.
MATCH (candidate:MergeCandidate {story: $story})
RETURN candidate {.id, .entities, .score, .signals, .status} AS candidate
ORDER BY candidate.score DESC, candidate.id
