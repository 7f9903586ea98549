// The store's format version and knowledge revision; no row in a database that is not ours.
// Returns: format, revision, facts (a digest of all loads), sources
MATCH (store:KgStore)
RETURN store.format AS format, store.revision AS revision, store.facts AS facts, store.sources AS sources
