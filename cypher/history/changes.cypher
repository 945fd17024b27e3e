// The audit trail, newest first.
MATCH (change:Change {story: $story}) WHERE change.revision IS NOT NULL
RETURN change {.revision, .kind, .name, .by, .at, .items, .uses, .affects, .undoes, .also_undoes} AS change
ORDER BY change.revision DESC
