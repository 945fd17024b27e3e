// Store decisions, drafts and changes. An undo brings a decision back.
UNWIND $rows AS row
MERGE (node:Loregraph {uid: row.properties.uid})
SET node = row.properties, node:$(row.labels)
