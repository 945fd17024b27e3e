// How many characters have come by each of the $beliefs' content so far: the fewer, the more secret.
UNWIND $beliefs AS id
MATCH (belief:Loregraph {uid: $story + '/Belief/' + id})
OPTIONAL MATCH (other:Belief {story: $story, topic: belief.topic})
WHERE other.slot = belief.slot AND other.answer = belief.answer AND $since <= other.told <= $told
  AND $unseen[toString(other.told / $stride)] IS NULL
RETURN id, count(DISTINCT other.holder) AS sharers
