// Facts and passages that have any of $terms. $entities lists the ids of each entity that the search names.
// The index only shortlists. Its scores depend on other stories and later chapters, so we rank ourselves.
CALL db.index.fulltext.queryNodes('loregraph_terms', $lucene) YIELD node
WHERE node.story = $story AND $since <= node.told <= $told AND node.when <= $when
  AND $unseen[toString(node.told / $stride)] IS NULL
WITH node, [n IN range(0, size($terms) - 1) WHERE node.terms CONTAINS ' ' + $terms[n] + ' '] AS matched
WITH collect({node: node, matched: matched}) AS hits
// A term is worth more the fewer hits have it.
WITH hits, [n IN range(0, size($terms) - 1) |
            log(1 + (size(hits) + 20.0) / (1 + size([hit IN hits WHERE n IN hit.matched])))] AS worth
UNWIND hits AS hit
WITH hit.node AS node, reduce(sum = 0.0, n IN hit.matched | sum + worth[n]) AS wording
WITH node, wording, coalesce(node.involves, [node.subject, node.other]) AS involved
// Being about a named entity counts though the text says "she". Short texts and facts come first.
WITH node, (wording + 2.0 * size([ids IN $entities WHERE any(id IN involved WHERE id IN ids)]))
           * CASE WHEN node:Evidence THEN 1.2 ELSE 1.0 END / (1 + size(node.terms) / 3000.0) AS score
ORDER BY score DESC, node.told, node.id LIMIT $limit
RETURN node {.id, .fact, .subject, .text, .scene, .start, .end, .quote, .paragraph} AS hit, score
