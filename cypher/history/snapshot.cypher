// A story's nodes with one of $labels: what the next draft is compared with.
MATCH (node:Loregraph {story: $story})
UNWIND [label IN labels(node) WHERE label IN $labels] AS label
// Most dependencies only need someone alive, which no draft can take the support from.
WITH label, node WHERE label <> 'Dependency' OR node.fact IS NOT NULL OR node.belief IS NOT NULL
  OR node.origin = 'author'
RETURN label, properties(node) AS node
