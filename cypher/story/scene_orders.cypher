// Each scene's order key, which it keeps in the next draft unless it moves.
MATCH (scene:Scene {story: $story}) WHERE scene.id IS NOT NULL
RETURN collect([scene.id, scene.order]) AS orders
