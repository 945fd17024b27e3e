// The store's format version; 0 for a database that Loregraph has not used.
OPTIONAL MATCH (store:Loregraph {uid: 'store'})
RETURN coalesce(store.format_version, 0) AS version
