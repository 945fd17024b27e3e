// Each passage in the view that has any of $terms: which it has, and which of $entities it involves.
// $entities lists the stored ids of each entity. The caller ranks, as the index's scores count other stories.
CALL db.index.fulltext.queryNodes('loregraph_terms', $lucene) YIELD node WHERE node:Passage
WITH node, node.told AS told
WHERE told <= $told AND $unseen[toString(told / $stride)] IS NULL AND node.when <= $when AND node.story = $story
WITH node, told, node.terms AS line, coalesce(node.involves, []) + coalesce(node.speakers, []) AS involved
ORDER BY told
RETURN collect([node.scene, node.start, node.end,
                [term IN $terms | line CONTAINS ' ' + term + ' '],
                [ids IN $entities | any(id IN involved WHERE id IN ids)]]) AS hits
