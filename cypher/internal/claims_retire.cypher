// Remove the edges that are rejected or that nothing supports, and the claims that nothing supports.
// Takes:   $keys
// Returns: key, ends (uris), alive (whether the claim should have an edge), removed (whether it lost one)
UNWIND $keys AS key
MATCH (claim:Claim {key: key})
OPTIONAL MATCH (decision:Decision {triple: claim.triple})
WITH claim, key, [claim.head_uri, claim.tail_uri] AS ends, coalesce(decision.verdict, '') AS verdict
WITH claim, key, ends, verdict, EXISTS { ()-->(claim) } OR (claim.predicted AND verdict = 'accepted') AS supported
WITH claim, key, ends, supported, claim.predicted AND supported AND verdict <> 'rejected' AS alive
CALL (key, ends, alive) {
  WITH * WHERE NOT alive
  MATCH (head:Concept {uri: ends[0]}), (tail:Concept {uri: ends[1]})
  WITH head, tail
  MATCH (head)-[edge {key: key}]->(tail)
  DELETE edge
  RETURN count(*) > 0 AS removed
}
FOREACH (_ IN CASE WHEN supported THEN [] ELSE [1] END | DELETE claim)
RETURN key, ends, alive, removed
