// Nodes that name another but have no edge to it. $links lists, by label, each such property and its edge type.
MATCH (node:Loregraph {story: $story})
WHERE any(label IN labels(node) WHERE any(link IN coalesce($links[label], [])
          WHERE node[link.property] <> [] AND NOT link.type IN [(node)-[edge]->() | type(edge)]))
RETURN count(*) AS count, min(node.name) AS example
