// Format 2 adds excerpts. A story of format 1 gets them when it is read again.
CREATE INDEX loregraph_excerpt IF NOT EXISTS FOR (n:Excerpt) ON (n.story, n.subject);

CREATE FULLTEXT INDEX loregraph_excerpt_terms IF NOT EXISTS FOR (n:Excerpt) ON EACH [n.story, n.terms]
OPTIONS {indexConfig: {`fulltext.analyzer`: 'whitespace'}};

// A passage gets its vector when it is first searched by meaning.
CREATE VECTOR INDEX loregraph_passage_vectors IF NOT EXISTS FOR (n:Passage) ON n.vector
OPTIONS {indexConfig: {`vector.dimensions`: 384, `vector.similarity_function`: 'cosine'}};

CALL db.awaitIndexes(300);
