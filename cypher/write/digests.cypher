// What is stored of a story's derived nodes, to compare a new revision with.
MATCH (node:Loregraph {story: $story}) WHERE node.digest IS NOT NULL
RETURN collect([node.uid, node.digest]) AS digests
