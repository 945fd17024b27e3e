// Give beliefs their accuracy, and their edges to their holders the chapters in which they are held.
UNWIND $rows AS row
MATCH (belief:Loregraph {uid: $story + '/Belief/' + row.id})-[edge:BELIEVED_BY]->()
SET belief.accuracy = row.accuracy, edge += row.period
