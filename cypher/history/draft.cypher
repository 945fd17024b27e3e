// One draft, current or not.
MATCH (draft:Loregraph {uid: $story + '/Draft/' + $id})
RETURN draft.packed AS packed
