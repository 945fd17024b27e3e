// Delete the Commit node, unless the next writer has already reused it.
MATCH (commit:Loregraph {uid: 'commit/' + $uid})
SET commit.name = commit.name
WITH commit WHERE commit.revision = $revision
DELETE commit
