// The constraints and indexes of the data model.
CREATE CONSTRAINT kg_store IF NOT EXISTS FOR (store:KgStore) REQUIRE store.id IS UNIQUE;
CREATE CONSTRAINT kg_concept IF NOT EXISTS FOR (concept:Concept) REQUIRE concept.uri IS UNIQUE;
CREATE INDEX kg_concept_lemma IF NOT EXISTS FOR (concept:Concept) ON (concept.lemma);
CREATE CONSTRAINT kg_embedding IF NOT EXISTS FOR (embedding:Embedding) REQUIRE embedding.uri IS UNIQUE;
CREATE CONSTRAINT kg_run IF NOT EXISTS FOR (run:Run) REQUIRE run.id IS UNIQUE;
CREATE CONSTRAINT kg_pair IF NOT EXISTS FOR (pair:Pair) REQUIRE pair.key IS UNIQUE;
CREATE INDEX kg_pair_id IF NOT EXISTS FOR (pair:Pair) ON (pair.id);
CREATE CONSTRAINT kg_claim IF NOT EXISTS FOR (claim:Claim) REQUIRE claim.key IS UNIQUE;
CREATE INDEX kg_claim_triple IF NOT EXISTS FOR (claim:Claim) ON (claim.triple);
CREATE INDEX kg_claim_head IF NOT EXISTS FOR (claim:Claim) ON (claim.head);
CREATE CONSTRAINT kg_decision IF NOT EXISTS FOR (decision:Decision) REQUIRE decision.triple IS UNIQUE;
CALL db.awaitIndexes();
