// Record that a decision changed what is known.
MATCH (store:KgStore)
SET store.revision = store.revision + 1
