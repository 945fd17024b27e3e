// What $holders believe in a view, and whether they are right. With $ended, what they believed before too.
// $members maps an entity to all the ids that the view knows to be it; $same maps them back.
// $only, unless it is null, has the ids of the beliefs that are wanted as its keys.
MATCH (belief:Belief {story: $story}) WHERE belief.holder IN $holders
  AND $since <= belief.told <= $told AND belief.when <= $when
  AND $unseen[toString(belief.told / $stride)] IS NULL
  // A liar does not believe the lie.
  AND (belief.lie_told IS NULL OR belief.lie_told > $hindsight OR $off_route[toString(belief.lie_told / $stride)])
// A holder's later answer to the same question supersedes the earlier one.
WITH belief ORDER BY belief.when, belief.origin = 'author', belief.confidence, belief.id
WITH coalesce($same[belief.holder], belief.holder) AS holder,
     coalesce($same[belief.topic], belief.topic, '') AS topic, belief.slot AS slot, collect(belief) AS answers
UNWIND range(0, size(answers) - 1) AS n
WITH topic, slot, answers, n WHERE $only IS NULL OR $only[answers[n].id]
WITH topic, slot, n, answers[n] AS belief,
     // "Not in Velm" supersedes only "in Velm".
     head([later IN answers[n + 1..] WHERE NOT later.negated OR later.answer = answers[n].answer | later.when]) AS superseded
WITH topic, slot, n, belief, superseded,
     CASE WHEN belief.until <= $when AND belief.until_told <= $told
           AND $unseen[toString(belief.until_told / $stride)] IS NULL THEN belief.until END AS ruled_until
WITH topic, slot, n, belief, coalesce($same[belief.answer], belief.answer) AS answer,
     ruled_until, coalesce(ruled_until, superseded) AS until,
     slot IN ['whereabouts', 'life'] AS state
WHERE $ended OR until IS NULL
// The story's own answer. Hindsight may know it from later chapters, but not from later events.
CALL (belief, topic, slot, answer, state) {
  UNWIND coalesce($members[topic], [topic]) AS id
  MATCH (evidence:Evidence {story: $story, topic: id, slot: slot})
  WITH evidence, coalesce($same[evidence.answer], evidence.answer) = answer AS agrees,
       coalesce(evidence.until <= $when AND evidence.until_told <= $hindsight
                AND $off_route[toString(evidence.until_told / $stride)] IS NULL, false) AS over
  WHERE $since <= evidence.told <= $hindsight AND $off_route[toString(evidence.told / $stride)] IS NULL
    // What is whole or alive later was so now, unless an earlier fact says otherwise.
    AND (evidence.when <= $when OR slot = 'life' AND (evidence.negated OR evidence.answer = 'alive') OR NOT state
         AND (evidence.answer <> 'yes' OR evidence.category IN ['looks', 'kinship', 'origin', 'trait', 'rule']))
    AND (agrees OR NOT evidence.negated AND NOT over)
  // Of a state the latest counts. Otherwise the author's word does, and then any that agrees.
  WITH evidence, agrees, over
  ORDER BY state AND evidence.when > $when, CASE WHEN state THEN evidence.when END DESC,
           over, evidence.origin = 'author' DESC, agrees DESC
  RETURN head(collect({fact: evidence.fact, holds: agrees AND NOT evidence.negated AND NOT over,
                       told: evidence.told, when: evidence.when, origin: evidence.origin, answer: evidence.answer,
                       negated: evidence.negated})) AS latest
}
// People move and die unseen, so where one was read to be, or alive, in an earlier scene refutes nothing.
WITH belief, topic, slot, n, answer, until, ruled_until,
     CASE WHEN state AND NOT latest.holds AND latest.origin <> 'author' AND belief.origin <> 'author'
           AND latest.when / $stride < belief.when / $stride
           AND CASE slot WHEN 'life' THEN latest.negated OR latest.answer = 'alive'
                         ELSE EXISTS { (:Entity {story: $story, id: belief.topic, type: 'character'}) } END
          THEN null ELSE latest END AS truth
// Someone who is said to be dead and then walks in was not.
CALL (belief, truth, topic, slot, answer) {
  UNWIND CASE WHEN truth IS NULL AND slot = 'life' AND answer IN ['dead', 'alive']
         THEN coalesce($members[topic], [topic]) END AS id
  MATCH (seen:Mention {story: $story, entity: id})
  WHERE seen.present AND seen.when > belief.when AND seen.scene <> belief.scene AND seen.told <= $hindsight
    AND $off_route[toString(seen.told / $stride)] IS NULL
  WITH seen LIMIT 1
  RETURN count(*) > 0 AS seen_alive
}
WITH *, $since <= belief.verdict_told <= $hindsight
        AND $off_route[toString(belief.verdict_told / $stride)] IS NULL AS is_ruled
RETURN belief {.id, .holder, .subject, .other, .text, .sentence, .category, .attribute, .slot, .answer, .negated,
               .confidence, .learned, .source, .origin, .told, .when, .scene, .start, .end, .quote, .paragraph} AS belief,
       until, truth.fact AS fact,
       CASE WHEN is_ruled THEN belief.verdict
            WHEN truth IS NOT NULL THEN truth.holds XOR belief.negated
            WHEN seen_alive THEN (belief.answer = 'alive') XOR belief.negated END AS right,
       // For a branching story, where the links decide what supersedes or refutes a belief.
       topic, n AS rank, ruled_until, CASE WHEN is_ruled THEN belief.told ELSE coalesce(truth.told, belief.told) END AS judged_at
ORDER BY belief.told, belief.text, belief.holder, belief.id
