// The entities that have a fact in the view which involves one of $entities.
MATCH (fact:Fact {story: $story}) WHERE fact.other IN $entities AND fact.told <= $told
RETURN collect(DISTINCT fact.subject) AS subjects
