// Give each of these claims its edge, with the score and the support that its uses add up to.
// Support counts distinct texts, so that a repeated batch or run changes nothing.
// Takes:   $keys, of claims that are not rejected
// Returns: added
UNWIND $keys AS key
MATCH (claim:Claim {key: key})
CALL (claim) {
  MATCH (claim)<-[use]-(user)
  OPTIONAL MATCH (user)<-[:HAS_PATH]-(pair:Pair)
  RETURN max(use.score) AS score, min(use.refines) AS refines,
         count(DISTINCT CASE WHEN pair IS NOT NULL THEN [pair.text_a, pair.text_b] END) AS support
}
OPTIONAL MATCH (decision:Decision {triple: claim.triple})
MATCH (head:Concept {uri: claim.head_uri}), (tail:Concept {uri: claim.tail_uri})
MERGE (head)-[edge:$(claim.relation) {key: claim.key}]->(tail)
WITH claim, score, support, refines, decision, edge, edge.status IS NULL AS new
SET edge += {
  status: coalesce(decision.verdict, 'predicted'), origin: claim.origin, model: claim.model,
  score: score, support: support, refines: refines, head_sense: '', tail_sense: ''
}
RETURN count(CASE WHEN new THEN 1 END) AS added
