// Nodes with an edge into another story, or to an entity that has been merged away.
MATCH (node:Loregraph {story: $story})-[edge]->(target:Loregraph)
WHERE target.story <> $story OR edge.meant IS NOT NULL AND target.same_as IS NOT NULL
RETURN count(DISTINCT node) AS count, min(node.name) AS example
