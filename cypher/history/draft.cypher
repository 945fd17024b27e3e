// One draft, current or not, after the drafts that it is stored against. `packed` is null for a missing one.
MATCH (draft:Loregraph {uid: $story + '/Draft/' + $id})
WITH coalesce(draft.bases, []) + draft.id AS ids
UNWIND range(0, size(ids) - 1) AS place
OPTIONAL MATCH (link:Loregraph {uid: $story + '/Draft/' + ids[place]})
RETURN ids[place] AS id, link.packed AS packed, link.number AS number
ORDER BY place
