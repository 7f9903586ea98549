// Give each of these claims its edge, with the score and the support that its paths add up to.
// Support counts distinct texts, so that a repeated batch or run changes nothing.
// Takes:   $keys
// Returns: added
UNWIND $keys AS key
MATCH (claim:Claim {key: key})<-[use:USES]-(:Path)<-[:HAS_PATH]-(pair:Pair)
WITH claim, max(use.score) AS score, count(DISTINCT [pair.text_a, pair.text_b]) AS support
OPTIONAL MATCH (decision:Decision {triple: claim.triple})
WITH claim, score, support, coalesce(decision.verdict, 'predicted') AS status
WHERE status <> 'rejected'
MATCH (head:Concept {uri: claim.head_uri}), (tail:Concept {uri: claim.tail_uri})
MERGE (head)-[edge:$(claim.relation) {key: claim.key}]->(tail)
WITH claim, score, support, status, edge, edge.status IS NULL AS new
SET edge += {
  status: status, origin: claim.origin, model: claim.model, score: score, support: support,
  head_sense: '', tail_sense: ''
}
RETURN count(CASE WHEN new THEN 1 END) AS added
