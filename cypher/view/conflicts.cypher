// The open conflicts, a pair of facts to a row. The view drops those of which it has only one side.
MATCH (conflict:Conflict {story: $story}) WHERE conflict.status = 'open' AND conflict.told <= $hindsight
  AND $off_route[toString(conflict.told / $stride)] IS NULL
UNWIND range(1, size(conflict.pairs) / 2) AS number
RETURN conflict.id + CASE number WHEN 1 THEN '' ELSE '.' + toString(number) END AS id,
       conflict.topic AS reason, conflict.pairs[2 * number - 2..2 * number] AS facts
ORDER BY id
