// The merges that a view may know of: those revealed by $hindsight.
MATCH (merged:Entity {story: $story}) WHERE merged.same_as IS NOT NULL
  AND any(at IN [merged.same_as_told] + coalesce(merged.same_as_retold, [])
          WHERE at <= $hindsight AND $off_route[toString(at / $stride)] IS NULL)
WITH collect(merged) AS revealed
UNWIND revealed AS merged
// Follow a chain of merges as far as it is revealed.
MATCH path = (merged)-[:SAME_AS*]->(into:Entity)
WHERE all(step IN nodes(path)[..-1] WHERE step IN revealed) AND NOT into IN revealed
RETURN merged.id AS id, into.id AS into
ORDER BY length(path), id
