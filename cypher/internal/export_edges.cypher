// Edges with all their properties.
// Takes: $symmetric (relations); and filters, each of which may be null: $run, $statuses, $relations, $origins, $min_score
CALL () {
  WITH $run AS run WHERE run IS NULL
  MATCH (head:Concept)-[edge]->(tail:Concept)
  RETURN head, edge, tail
  UNION ALL
  MATCH (:Run {id: $run})-[:HAS_PAIR|HAS_PATH|USES|REFINED*1..3]->(claim:Claim)
  WITH DISTINCT claim
  MATCH (one:Concept {uri: claim.head_uri}), (other:Concept {uri: claim.tail_uri})
  WITH claim, one, other
  MATCH (one)-[edge]-(other)
  WHERE CASE WHEN claim.predicted THEN edge.key = claim.key
        ELSE type(edge) = claim.relation AND claim.origin IN [edge.origin, 'user'] AND edge.status <> 'predicted'
             AND (startNode(edge) = one OR claim.relation IN $symmetric) END
  RETURN DISTINCT startNode(edge) AS head, edge, endNode(edge) AS tail
}
WITH head, tail, type(edge) AS relation, properties(edge) AS own
WHERE ($statuses IS NULL OR own.status IN $statuses)
  AND ($relations IS NULL OR relation IN $relations)
  AND ($origins IS NULL OR own.origin IN $origins)
  AND ($min_score IS NULL OR own.status <> 'predicted' OR own.score >= $min_score)
RETURN head.name AS head, relation, tail.name AS tail, own.status AS status, own.origin AS origin,
       own.weight AS weight, own.score AS score, own.support AS support, nullIf(own.model, '') AS model,
       own.refines AS refines, head.uri AS head_uri, tail.uri AS tail_uri,
       nullIf(own.head_sense, '') AS head_sense, nullIf(own.tail_sense, '') AS tail_sense, own.key AS key
