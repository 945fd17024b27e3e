// Warn readers that a revision is about to land. Neo4j shows a commit's parts to them one by one.
MERGE (commit:Loregraph {uid: 'commit/' + $uid})
SET commit:Commit, commit.story = $story, commit.id = 'commit', commit.name = 'A revision is landing',
    commit.revision = $revision
