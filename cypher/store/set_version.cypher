// Record that the migration numbered $version has run.
MERGE (store:Loregraph {uid: 'store'})
ON CREATE SET store:Store, store.id = 'store', store.story = '', store.name = 'Loregraph', store.format_version = 0
SET store.format_version = CASE WHEN store.format_version < $version THEN $version ELSE store.format_version END
