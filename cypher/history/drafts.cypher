// The changes that brought a draft or a notes file, oldest first.
MATCH (change:Change {story: $story}) WHERE change.revision IS NOT NULL
  AND any(item IN change.items WHERE item STARTS WITH 'source:')
RETURN change.revision AS revision, change.before AS before, change.after AS after
ORDER BY revision
