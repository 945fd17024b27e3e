// Everyone who has had a belief about one of $entities so far.
MATCH (belief:Belief {story: $story}) WHERE belief.topic IN $entities AND $since <= belief.told <= $told
  AND $unseen[toString(belief.told / $stride)] IS NULL
RETURN collect(DISTINCT belief.holder) AS holders
