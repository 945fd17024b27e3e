// The world at a chapter
// Who is where, holding what, tied to whom, and dead or alive, at the end of $chapter.
MATCH (story:Story {name: $story_name})
MATCH path = (:Entity {story: story.id})-[r]->()
WHERE r.since <= $chapter < r.until
RETURN path
