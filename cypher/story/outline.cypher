// Every scene in reading order, with its chapter and source but without its text.
// A chapter that is not written yet has no source.
MATCH (scene:Scene {story: $story})-[:PART_OF]->(chapter:Chapter) WHERE scene.id IS NOT NULL
WITH chapter, scene ORDER BY scene.order
RETURN coalesce(chapter.source, '') AS source, chapter {.id, .title, .number, .printed_number, .parts} AS chapter,
       min(scene.order) AS first,
       collect(scene {.id, .title, .order, .world_order, .file, .lines, .links, .optional}) AS scenes
ORDER BY first
