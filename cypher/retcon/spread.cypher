// The dependencies that break because those with these $ids do, each with its shortest path from one of them.
// One step: a scene tells something on the strength of a broken dependency, and a later scene relies on that.
// $broken is $ids as a map. Maps also give the $scenes that can break, and the facts that stay $upheld.
UNWIND $ids AS id
MATCH (first:Loregraph {uid: $story + '/Dependency/' + id})
MATCH ANY SHORTEST (first) (
  (earlier:Dependency)-[:FOUND_IN]->(:Scene)<-[:FOUND_IN]-(told:Evidence|Belief)<-[:NEEDS|RESTS_ON]-(later:Dependency)
  WHERE $scenes[later.scene] AND $broken[later.id] IS NULL AND $upheld[coalesce(told.fact, '')] IS NULL
    // All that a scene tells rests on the author's dependencies. Otherwise it must involve what was needed.
    AND (earlier.origin = 'author' OR (
      (told:Belief OR earlier.kind <> 'knowledge') AND coalesce(earlier.slot, told.slot) = told.slot
      AND any(key IN [told.subject, told.other, told.holder, told.source]
              WHERE coalesce($same[key], key) = coalesce($same[earlier.entity], earlier.entity))))
)+ (last)
WITH last, first, later, told ORDER BY size(later), first.told, first.id
WITH last, head(collect([[first] + later, told])) AS shortest
RETURN [dependency IN shortest[0] | properties(dependency)] AS dependencies,
       [link IN shortest[1] | link {.holder}] AS links
