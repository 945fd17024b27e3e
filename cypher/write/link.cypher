// Create the edges of written nodes. An edge to an entity remembers in `meant` whom it was made for.
UNWIND $rows AS row
MATCH (owner:Loregraph {uid: row.owner})
MATCH (target:Loregraph {uid: row.target})
CREATE (owner)-[edge:$(row.type)]->(target)
SET edge.meant = row.meant
