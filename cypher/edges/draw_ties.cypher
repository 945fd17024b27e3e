// Create the edges that facts draw from an entity, each with the chapters in which it holds.
UNWIND $rows AS row
MATCH (entity:Loregraph {uid: row.entity})
MATCH (other:Loregraph {uid: row.other})
CREATE (entity)-[edge:$(row.type)]->(other)
SET edge = row.properties
