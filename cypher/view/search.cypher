// Facts, excerpts and passages that match any of $term_queries, one for each term.
// $entities lists the ids of each entity that is named.
// The index only shortlists. Its scores depend on other stories and later chapters, so we rank ourselves.
UNWIND range(0, size($term_queries) - 1) AS term
UNWIND ['loregraph_terms', 'loregraph_excerpt_terms'] AS index
CALL db.index.fulltext.queryNodes(index, $term_queries[term]) YIELD node
// Reading a property is most of the cost, so each is read as late as it can be.
WITH term, node, node.told AS told
WHERE $since <= told <= $told AND $unseen[toString(told / $stride)] IS NULL AND node.when <= $when
// Group the hits by which terms they have.
WITH node, collect(term) AS terms
WITH terms, collect(node) AS nodes
WITH collect([terms, nodes]) AS groups, sum(size(nodes)) AS total
// A term is worth more the fewer hits have it.
WITH groups, [term IN range(0, size($term_queries) - 1) | log(1 + (total + 20.0) /
              reduce(sum = 1, one IN groups | CASE WHEN term IN one[0] THEN sum + size(one[1]) ELSE sum END))] AS worth
UNWIND groups AS one
WITH one[1] AS nodes, reduce(sum = 0.0, term IN one[0] | sum + worth[term]) AS wording
UNWIND nodes AS node
WITH node, wording, CASE WHEN $entities = [] THEN [] ELSE coalesce(node.involves, [node.subject, node.other]) END AS involved
// Being about a named entity counts though the text says "she".
WITH wording + 2.0 * size([ids IN $entities WHERE any(id IN involved WHERE id IN ids)]) AS match, collect(node) AS nodes
ORDER BY match DESC
WITH collect([match, nodes]) AS levels
// A text's length and kind change its score by a factor of 1.6 at most, so drop what cannot reach the first $limit.
WITH levels, reduce(last = [0, 0.0], level IN levels |
                    CASE WHEN last[0] < $limit THEN [last[0] + size(level[1]), level[0]] ELSE last END)[1] AS last_match
UNWIND [level IN levels WHERE level[0] * 1.6 >= last_match] AS level
WITH level[0] AS match, level[1] AS nodes
UNWIND nodes AS node
// Short texts and facts come first.
WITH node, node.told AS told, match * CASE WHEN node:Evidence THEN 1.2 ELSE 1.0 END / (1 + size(node.terms) / 3000.0) AS score
ORDER BY score DESC, told LIMIT $limit
WITH node, told, score WHERE node.story = $story
RETURN node {.id, .fact, .subject, .text, .scene, .start, .end, .quote, .paragraph} AS hit,
       node:Excerpt AS is_excerpt, score
ORDER BY score DESC, told, hit.id
