// What language models have read that characters learn, as far as the view's hindsight reaches.
MATCH (belief:Belief {story: $story})
WHERE belief.holder IS NOT NULL AND belief.origin = 'model' AND belief.learned <> 'unknown'
  AND $since <= belief.told <= $hindsight AND $off_route[toString(belief.told / $stride)] IS NULL
RETURN belief {.holder, .subject, .other, .text, .quote, .scene, .start, .end, .learned, .confidence} AS news
ORDER BY belief.told, belief.id
