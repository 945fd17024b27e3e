// The facts in which one of $entities is the other entity.
MATCH (fact:Fact {story: $story}) WHERE fact.other IN $entities
RETURN collect(fact.id) AS facts
