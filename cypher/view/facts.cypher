// What a view holds true of $entities, and with $ended what it held before. $attributes, unless null, narrows that.
// The keys of $only, unless it is null, are the ids of further facts. $rivals adds the states that can end those.
// $same maps each merged entity to the one that the view shows for it, and $members maps it back.
CALL () {
  MATCH (fact:Fact {story: $story}) WHERE fact.subject IN $entities
    AND ($attributes IS NULL OR fact.attribute IN $attributes)
  RETURN fact
  UNION
  UNWIND keys($only) AS id
  MATCH (fact:Loregraph {uid: $story + '/Fact/' + id})
  RETURN fact
  UNION
  UNWIND keys($only) AS id
  MATCH (wanted:Loregraph {uid: $story + '/Fact/' + id}) WHERE wanted.state IS NOT NULL
  WITH DISTINCT coalesce($same[wanted.subject], wanted.subject) AS subject, wanted.state AS state
  UNWIND coalesce($members[subject], [subject]) AS id
  MATCH (fact:Fact {story: $story, subject: id}) WHERE fact.state = state
  RETURN fact
}
// A fact is in the view if any of its evidence is, and has only that evidence's wordings.
MATCH (fact)<-[:SUPPORTS]-(evidence:Evidence)
WHERE $since <= evidence.told <= $told AND evidence.when <= $when
  AND $unseen[toString(evidence.told / $stride)] IS NULL
WITH fact, evidence ORDER BY evidence.told < 0, evidence.told, evidence.id
WITH fact, collect(evidence) AS shown, min(evidence.when) AS since, max(evidence.when) AS latest,
     min(CASE WHEN evidence.until <= $when AND evidence.until_told <= $told
               AND $unseen[toString(evidence.until_told / $stride)] IS NULL THEN evidence.until END) AS until
// Group each entity's facts of one kind of state, in order. Any other fact is a group of its own.
ORDER BY latest, fact.id
WITH coalesce($same[fact.subject], fact.subject) AS subject, coalesce(fact.state, fact.id) AS state,
     collect({fact: fact, shown: shown, since: since, until: until}) AS intervals
UNWIND range(0, size(intervals) - 1) AS n
// A state ends where the author said, or where the next one that the view knows of begins.
WITH subject, state, intervals[n] AS interval, coalesce(intervals[n].until, intervals[n + 1].since) AS until
WHERE ($ended OR until IS NULL) AND ($only IS NULL OR $rivals OR $only[interval.fact.id] OR interval.fact.subject IN $entities)
WITH subject, state, interval, interval.fact AS fact, interval.shown AS shown, interval.shown[0] AS first, until
RETURN fact.id AS id, subject, fact.lasting AS lasting, fact.constant AS constant, first.told AS told,
       interval.since AS since, until, state, interval.until AS ruled_until,
       first {.category, .attribute, .value, .other, .origin, .negated} AS first,
       [one IN shown | one {.text, .confidence, .weight, .entry, .when,
                           .scene, .start, .end, .quote, .paragraph}] AS evidence
ORDER BY told, since, evidence[0].text, id
