// Pairs that are or may be one, the likeliest first. $status and $kind narrow them, where not null.
MATCH (candidate:MergeCandidate {story: $story})
WHERE candidate.status = coalesce($status, candidate.status) AND candidate.kind = coalesce($kind, candidate.kind)
WITH candidate ORDER BY coalesce(candidate.score, 0) DESC, candidate.name, candidate.id
RETURN properties(candidate) AS candidate
