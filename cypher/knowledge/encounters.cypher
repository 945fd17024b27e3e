// The passages that bear on a subject and that any of $holders (or, if null, anyone) was party to.
// $entities lists the ids of each entity that the subject names, and $terms are its other words.
// With $worded, a passage must have one of those words.
MATCH (scene:Scene {story: $story}) WHERE scene.id IS NOT NULL
// DISTINCT makes the planner find the scenes first. It may otherwise start from every story's passages.
WITH DISTINCT scene
MATCH (scene)<-[:FOUND_IN]-(passage:Passage)
WHERE passage.told <= $told AND passage.when <= $when AND $unseen[toString(passage.told / $stride)] IS NULL
WITH scene, passage ORDER BY passage.told
WITH scene, collect(passage) AS passages
UNWIND range(0, size(passages) - 1) AS n
// A name carries over into the next passage, where it may have become "she".
WITH passages[n] AS passage, CASE WHEN n > 0 THEN passages[n - 1].involves ELSE [] END AS carried
WHERE $holders IS NULL
   OR any(id IN passage.speakers + passage.audience + passage.insiders + passage.involves WHERE id IN $holders)
WITH passage, all(ids IN $entities WHERE any(id IN ids WHERE id IN passage.involves OR id IN carried)) AS involved
// One that has the words but not the entities is no hit, but may lead to one.
WHERE involved AND size($entities) > 0 AND NOT $worded
   OR any(term IN $terms WHERE passage.terms CONTAINS ' ' + term + ' ')
RETURN passage {.told, .scene, .start, .end, .quote, .paragraph, .kind, .terms, .public_terms,
                .involves, .speakers, .audience, .insiders, involved: involved} AS passage
ORDER BY passage.when, passage.told
