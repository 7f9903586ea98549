// Record that a load added vectors.
// Takes: $vectors (the new digest), $dimensions
MATCH (store:KgStore)
SET store.revision = store.revision + 1, store.vectors = $vectors, store.dimensions = $dimensions
