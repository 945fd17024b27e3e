// Keep a model's reply, unless its story has just been deleted.
MATCH (story:Loregraph {uid: $uid}) WHERE story.id = $row.properties.story
MERGE (reply:Loregraph {uid: $row.properties.uid})
SET reply = $row.properties, reply:Reply
