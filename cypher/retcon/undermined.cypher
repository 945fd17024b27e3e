// One step of a retcon's spread: what scenes establish on ground that has given way.
// Each of $gaps is a scene, narrowed to what involves some entities, or answers one question (`slot`).
UNWIND range(0, size($gaps) - 1) AS n
WITH n, $gaps[n] AS gap
MATCH (:Scene {story: $story, id: gap.scene})<-[:FOUND_IN]-(told:Evidence|Belief)
WHERE (told:Belief OR NOT gap.beliefs_only) AND (gap.slot IS NULL OR told.slot = gap.slot)
  AND (gap.entities IS NULL
       OR any(id IN [told.subject, told.other, told.holder, told.source] WHERE id IN gap.entities))
RETURN n AS gap, told.id AS id, told.fact AS fact
ORDER BY n, told.told, id
