// The next $limit of a story's nodes, by uid, each with its edges to others of that story.
// Their uids all start with the story's id and a slash, and '0' comes just after the slash.
MATCH (node:Loregraph) WHERE $after < node.uid < $story + '0'
WITH node ORDER BY node.uid LIMIT $limit
// A passage's vector is only a cache.
RETURN node.uid AS uid, labels(node) AS labels, node {.*, vector: null} AS properties,
       [(node)-[edge]->(target:Loregraph) WHERE target.story = $story |
        [type(edge), target.uid, properties(edge)]] AS edges
ORDER BY uid
