// The beliefs whose end or accuracy a write may have changed: each holder's answers to one question, in order.
// Those are the $questions (keys such as 'TOPIC/SLOT'), any whose topic or answer is one of $entities,
// and any that one of $holders has answered. With $all, every one.
MATCH (belief:Belief {story: $story}) WHERE belief.holder IS NOT NULL
WITH coalesce($same[belief.topic], belief.topic, '') AS topic, belief.slot AS slot, collect(belief) AS beliefs
WHERE $all OR $questions[topic + '/' + slot] OR $entities <> [] AND (
  topic IN $entities OR any(one IN beliefs WHERE one.holder IN $holders OR one.answer IN $entities))
UNWIND beliefs AS belief
// The same order as in knowledge/beliefs.
WITH topic, slot, belief ORDER BY belief.when, belief.origin = 'author', belief.confidence, belief.id
WITH topic, slot, coalesce($same[belief.holder], belief.holder) AS holder,
     collect(belief {.id, .holder, .answer, .negated, .told, .when, .until, .until_told,
                     // A liar does not believe the lie, and seeing someone leave only ends a belief.
                     is_lie: belief.lie_told IS NOT NULL,
                     is_held: belief.lie_told IS NULL AND belief.answer <> 'unknown'}) AS answers
RETURN answers
