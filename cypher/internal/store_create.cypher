// Mark a database as ours.
// Takes: $format
MERGE (store:KgStore {id: 1})
ON CREATE SET store.format = $format, store.revision = 0, store.facts = '', store.vectors = '', store.sources = []
