// The passages that any of $holders said, heard, saw or thought in a view.
MATCH (scene:Scene {story: $story}) WHERE scene.id IS NOT NULL
// DISTINCT makes the planner find the scenes first. It may otherwise start from every story's passages.
WITH DISTINCT scene
MATCH (scene)<-[:FOUND_IN]-(passage:Passage)
WHERE passage.told <= $told AND passage.when <= $when AND $unseen[toString(passage.told / $stride)] IS NULL
  AND any(id IN $holders WHERE id IN passage.speakers OR id IN passage.insiders
          OR id IN passage.audience AND (passage.kind <> 'narration' OR passage.public_terms = passage.terms))
RETURN passage {.told, .scene, .start, .end, .quote, .involves, .kind} AS passage
ORDER BY passage.told
