// What a model has already replied to a question, if anything.
MATCH (reply:Loregraph {uid: $uid})
RETURN reply.text AS text
