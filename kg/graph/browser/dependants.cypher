// What rests on a fact
// The facts with $fact in them, the quotes that support them, and the scenes that take them for granted.
MATCH (story:Story {name: $story_name})
MATCH (fact:Fact {story: story.id}) WHERE fact.subject IS NOT NULL AND toLower(fact.name) CONTAINS toLower($fact)
MATCH path = (fact)<-[:SUPPORTS|NEEDS]-()-[:FOUND_IN|PART_OF]->{0,2}()
RETURN path
