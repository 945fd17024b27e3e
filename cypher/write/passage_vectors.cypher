// Store passages' vectors. They are a cache, so this is no revision. A passage's uid depends on its text.
UNWIND $rows AS row
MATCH (passage:Loregraph {uid: row.uid})
CALL db.create.setNodeVectorProperty(passage, 'vector', row.vector)
