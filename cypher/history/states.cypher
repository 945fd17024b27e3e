// What each of $revisions withdrew and what it brought.
MATCH (change:Change {story: $story}) WHERE change.revision IN $revisions
RETURN change.revision AS revision, change.before AS before, change.after AS after
