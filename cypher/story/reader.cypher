// The version of the reader that a story's bible comes from. It is null for a story of format 1.
MATCH (story:Loregraph {uid: $uid})
RETURN story.reader AS reader
