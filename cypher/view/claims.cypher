// What characters have said of $entities so far.
MATCH (claim:Claim {story: $story}) WHERE claim.subject IN $entities
  AND claim.told <= $told AND claim.when <= $when AND $unseen[toString(claim.told / $stride)] IS NULL
RETURN claim {.id, .told, .subject, .text, .category, .weight, .speaker,
              .scene, .start, .end, .quote, .paragraph} AS claim
ORDER BY claim.told, claim.text, claim.id
