// How much each of $terms says, by how few of a view's passages have it.
MATCH (scene:Scene {story: $story}) WHERE scene.id IS NOT NULL
// DISTINCT makes the planner find the scenes first. It may otherwise start from every story's passages.
WITH DISTINCT scene
MATCH (scene)<-[:FOUND_IN]-(passage:Passage) WHERE passage.told <= $told AND passage.when <= $when
  AND $unseen[toString(passage.told / $stride)] IS NULL
WITH collect(passage.terms) AS passages
RETURN [term IN $terms |
        log((size(passages) + 50.0) / (1 + size([terms IN passages WHERE terms CONTAINS ' ' + term + ' '])))] AS worth
