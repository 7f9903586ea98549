// The store's format version and knowledge revision; no row in a database that is not ours.
// Returns: format, revision, facts and vectors (digests of the loads), sources, dimensions (of the vectors)
MATCH (store:KgStore)
RETURN store.format AS format, store.revision AS revision, store.facts AS facts, store.sources AS sources,
       store.vectors AS vectors, store.dimensions AS dimensions
