// A family tree
// Everyone who is kin to $character, however distantly. "A KIN_OF B" with the role "son" says that A is B's son.
MATCH (story:Story {name: $story_name})
MATCH (start:Character {story: story.id})
WHERE $character IN [start.name] + start.aliases AND start.same_as IS NULL
MATCH ANY SHORTEST (start)-[:KIN_OF]-*(relative)
MATCH path = (relative)-[:KIN_OF]->()
RETURN DISTINCT path
