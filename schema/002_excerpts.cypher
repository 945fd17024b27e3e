// Format 2 adds excerpts. A story of format 1 gets them when it is read again.
CREATE INDEX loregraph_excerpt IF NOT EXISTS FOR (n:Excerpt) ON (n.story, n.subject);

CREATE FULLTEXT INDEX loregraph_excerpt_terms IF NOT EXISTS FOR (n:Excerpt) ON EACH [n.story, n.terms]
OPTIONS {indexConfig: {`fulltext.analyzer`: 'whitespace'}};

CALL db.awaitIndexes(300);
