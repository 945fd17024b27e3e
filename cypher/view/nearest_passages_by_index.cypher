// The $limit passages of $scenes that are nearest to $vector, among the index's nearest $shortlist.
// The index covers every story and cannot filter, so fewer than $limit may be left.
CALL db.index.vector.queryNodes('loregraph_passage_vectors', $shortlist, $vector) YIELD node AS passage
WHERE passage.story = $story AND passage.scene IN $scenes
// The index's own scores are approximate. Neo4j scales a cosine to lie between 0 and 1.
WITH passage, 2 * vector.similarity.cosine(passage.vector, $vector) - 1 AS cosine
ORDER BY cosine DESC, passage.told LIMIT $limit
RETURN passage {.id, .told, .scene, .start, .end, .quote, .paragraph, .involves, .speakers} AS passage, cosine
