// Rewrite derived nodes. An entity's type may have changed.
UNWIND $rows AS row
MATCH (node:Loregraph {uid: row.properties.uid})
REMOVE node:Character:Location:Item:Faction:Event:Lore
SET node = row.properties, node:$(row.labels)
