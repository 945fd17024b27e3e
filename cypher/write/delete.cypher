// Delete derived nodes that the story no longer has.
UNWIND $rows AS uid
MATCH (node:Loregraph {uid: uid})
DETACH DELETE node
