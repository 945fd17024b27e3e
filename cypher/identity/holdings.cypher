// Count what a merge of $entity moves to the survivor, by label.
MATCH (:Entity {story: $story, id: $entity})<-[edge]-(owner) WHERE edge.meant IS NOT NULL
UNWIND [label IN labels(owner) WHERE label <> 'Loregraph'] AS label
WITH DISTINCT label, owner
RETURN label, sum(coalesce(owner.count, 1)) AS count
