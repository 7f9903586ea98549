// Record that a load changed what is known.
// Takes: $facts (the new digest), $source (null for a change made by plain Cypher)
MATCH (store:KgStore)
SET store.revision = store.revision + 1,
    store.facts = $facts,
    store.sources = CASE WHEN $source IS NULL OR $source IN store.sources
                         THEN store.sources ELSE store.sources + $source END
