// Every scene's keys and its chapter, in reading order: what turns a moment into a chapter.
MATCH (scene:Scene {story: $story}) WHERE scene.id IS NOT NULL
WITH scene, head([(scene)-[:PART_OF]->(chapter) | chapter]) AS chapter ORDER BY scene.order
RETURN collect([scene.order, scene.world_order, chapter.id, chapter.number, chapter.name]) AS scenes,
       count(scene.links) > 0 AS branches
