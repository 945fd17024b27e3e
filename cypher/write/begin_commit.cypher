// Make readers wait while a revision is committed, since Neo4j shows them a commit's writes one by one.
MERGE (commit:Loregraph {uid: 'commit/' + $uid})
SET commit:Commit, commit.story = $story, commit.id = 'commit', commit.name = 'A revision is being committed',
    commit.revision = $revision
