// Nodes whose quote is not their scene's own words at their span.
MATCH (scene:Scene {story: $story}) WHERE scene.id IS NOT NULL
WITH scene, scene.text AS text
MATCH (scene)<-[:FOUND_IN]-(node:Loregraph)
WHERE substring(text, node.start, node.end - node.start) <> node.quote
RETURN count(*) AS count, min(node.name) AS example
