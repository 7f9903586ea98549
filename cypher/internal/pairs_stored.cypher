// The triples on the paths of those of these pairs that are stored.
// Takes:   $keys
// Returns: key, triples (their keys)
UNWIND $keys AS key
MATCH (pair:Pair {key: key})
RETURN key, COLLECT { MATCH (pair)-[:HAS_PATH]->()-[:USES]->(claim) RETURN claim.triple } AS triples
