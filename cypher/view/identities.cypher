// The merges that a view may know of: those revealed by $hindsight.
MATCH (merged:Entity {story: $story}) WHERE merged.same_as IS NOT NULL AND merged.same_as_told <= $hindsight
// Follow a chain of merges as far as it is revealed.
MATCH path = (merged)-[:SAME_AS*]->(into:Entity)
WHERE all(step IN nodes(path)[..-1] WHERE step.same_as_told <= $hindsight)
  AND (into.same_as IS NULL OR into.same_as_told > $hindsight)
RETURN merged.id AS id, into.id AS into
ORDER BY length(path), id
