// Every scene in reading order, with its chapter and source but without its text.
MATCH (source:Source {story: $story})<-[:PART_OF]-(chapter:Chapter)<-[:PART_OF]-(scene:Scene)
WITH source, chapter, scene ORDER BY scene.order
RETURN source.name AS source, chapter {.id, .title, .number, .printed_number, .parts} AS chapter,
       min(scene.order) AS first, collect(scene {.id, .order, .world_order, .file, .lines, .links}) AS scenes
ORDER BY first
