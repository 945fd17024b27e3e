// Create a backup's edges as they were.
UNWIND $rows AS row
MATCH (owner:Loregraph {uid: row.owner})
MATCH (target:Loregraph {uid: row.target})
CREATE (owner)-[edge:$(row.type)]->(target)
SET edge = row.properties
RETURN count(*) AS created
