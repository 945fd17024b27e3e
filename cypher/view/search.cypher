// Facts, excerpts and passages that have any of $terms. $entities lists the ids of each entity that is named.
// The index only shortlists. Its scores depend on other stories and later chapters, so we rank ourselves.
UNWIND ['loregraph_terms', 'loregraph_excerpt_terms'] AS index
CALL db.index.fulltext.queryNodes(index, $lucene) YIELD node
// Reading a property is most of the cost, so each is read once, and as late as it can be.
WITH node, node.told AS told
WHERE $since <= told <= $told AND $unseen[toString(told / $stride)] IS NULL AND node.when <= $when
WITH node, told, node.terms AS line, [term IN $terms | ' ' + term + ' '] AS padded
WITH collect([node, told, size(line), [term IN padded | line CONTAINS term]]) AS hits
// A term is worth more the fewer hits have it.
WITH hits, [n IN range(0, size($terms) - 1) |
            log(1 + (size(hits) + 20.0) / (1 + size([hit IN hits WHERE hit[3][n]])))] AS worth
UNWIND hits AS hit
WITH hit[0] AS node, hit[1] AS told, hit[2] AS length,
     reduce(sum = 0.0, n IN range(0, size(worth) - 1) | CASE WHEN hit[3][n] THEN sum + worth[n] ELSE sum END) AS wording
WITH node, told, length, wording,
     CASE WHEN $entities = [] THEN [] ELSE coalesce(node.involves, [node.subject, node.other]) END AS involved
// Being about a named entity counts though the text says "she". Short texts and facts come first.
WITH node, told, (wording + 2.0 * size([ids IN $entities WHERE any(id IN involved WHERE id IN ids)]))
                 * CASE WHEN node:Evidence THEN 1.2 ELSE 1.0 END / (1 + length / 3000.0) AS score
ORDER BY score DESC, told LIMIT $limit
WITH node, told, score WHERE node.story = $story
RETURN node {.id, .fact, .subject, .text, .scene, .start, .end, .quote, .paragraph} AS hit,
       node:Excerpt AS is_excerpt, score
ORDER BY score DESC, told, hit.id
