// Format 1. The only constraint is on our own label, so other nodes in a shared database are not bound by it.
CREATE CONSTRAINT loregraph_uid IF NOT EXISTS FOR (n:Loregraph) REQUIRE n.uid IS UNIQUE;
CREATE INDEX loregraph_story IF NOT EXISTS FOR (n:Loregraph) ON (n.story);

CREATE INDEX loregraph_source IF NOT EXISTS FOR (n:Source) ON (n.story);
CREATE INDEX loregraph_scene IF NOT EXISTS FOR (n:Scene) ON (n.story, n.id);
CREATE INDEX loregraph_entity IF NOT EXISTS FOR (n:Entity) ON (n.story, n.id);
CREATE INDEX loregraph_merged IF NOT EXISTS FOR (n:Entity) ON (n.story, n.same_as);
CREATE INDEX loregraph_alias IF NOT EXISTS FOR (n:Alias) ON (n.story, n.told);
CREATE INDEX loregraph_mention IF NOT EXISTS FOR (n:Mention) ON (n.story, n.entity);
CREATE INDEX loregraph_fact IF NOT EXISTS FOR (n:Fact) ON (n.story, n.subject);
CREATE INDEX loregraph_fact_other IF NOT EXISTS FOR (n:Fact) ON (n.story, n.other);
CREATE INDEX loregraph_evidence IF NOT EXISTS FOR (n:Evidence) ON (n.story, n.topic, n.slot);
CREATE INDEX loregraph_claim IF NOT EXISTS FOR (n:Claim) ON (n.story, n.subject);
CREATE INDEX loregraph_belief IF NOT EXISTS FOR (n:Belief) ON (n.story, n.holder);
CREATE INDEX loregraph_belief_topic IF NOT EXISTS FOR (n:Belief) ON (n.story, n.topic);
CREATE INDEX loregraph_dependency IF NOT EXISTS FOR (n:Dependency) ON (n.story, n.entity);
CREATE INDEX loregraph_broken IF NOT EXISTS FOR (n:Dependency) ON (n.story, n.broken_by);
CREATE INDEX loregraph_conflict IF NOT EXISTS FOR (n:Conflict) ON (n.story);
CREATE INDEX loregraph_candidate IF NOT EXISTS FOR (n:MergeCandidate) ON (n.story);
CREATE INDEX loregraph_lapse IF NOT EXISTS FOR (n:Lapse) ON (n.story);
CREATE INDEX loregraph_decision IF NOT EXISTS FOR (n:Decision) ON (n.story, n.active);
CREATE INDEX loregraph_change IF NOT EXISTS FOR (n:Change) ON (n.story, n.revision);
CREATE INDEX loregraph_job IF NOT EXISTS FOR (n:Job) ON (n.story);

// `terms` are stemmed already. Naming the story in the search keeps other stories out of the shortlist.
CREATE FULLTEXT INDEX loregraph_terms IF NOT EXISTS FOR (n:Passage|Evidence) ON EACH [n.story, n.terms]
OPTIONS {indexConfig: {`fulltext.analyzer`: 'whitespace'}};

CALL db.awaitIndexes(300);
