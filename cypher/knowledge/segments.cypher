// Every scene's text, mentions and passages. Each view takes from these the segments that it may use.
MATCH (scene:Scene {story: $story}) WHERE scene.id IS NOT NULL
// DISTINCT makes the planner find the scenes first. It may otherwise start from every story's passages.
WITH DISTINCT scene
RETURN scene.id AS id, scene.text AS text,
       [(scene)<-[:FOUND_IN]-(mention:Mention) | [mention.entity, mention.starts, mention.ends]] AS mentions,
       // A story of format 1 has the last four in place of `segments`, until it is read again.
       [(scene)<-[:FOUND_IN]-(passage:Passage) |
        passage {.told, .when, .start, .end, .paragraph, .segments, .kind, .speakers, .audience, .insiders}] AS passages
ORDER BY scene.order
