// Take the writers' lock until the transaction ends.
MATCH (store:KgStore)
SET store.locked = true
REMOVE store.locked
