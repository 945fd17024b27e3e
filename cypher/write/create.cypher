// Create derived nodes.
UNWIND $rows AS row
CREATE (node:$(row.labels))
SET node = row.properties
