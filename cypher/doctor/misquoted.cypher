// Nodes whose quote is not their scene's own words at their span, or lacks the words that they point to.
MATCH (scene:Scene {story: $story}) WHERE scene.id IS NOT NULL
WITH scene, scene.text AS text
MATCH (scene)<-[:FOUND_IN]-(node:Loregraph)
WHERE substring(text, node.start, node.end - node.start) <> node.quote
   OR NOT node.quote CONTAINS node.words
RETURN count(*) AS count, min(node.name) AS example
