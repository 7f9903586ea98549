// Predicted edges that ConceptNet lacks in every word form, the best-supported first.
// Takes:   $min_score = 0.0, $limit = 25
// Returns: head, relation, tail, score, support, origin
MATCH (claim:Claim {predicted: true})
WITH DISTINCT claim.head_uri AS uri
MATCH (head:Concept {uri: uri})-[edge {status: 'predicted'}]->(tail)
WHERE edge.score >= $min_score
// Sorted first, so that only as many are checked as the limit needs.
WITH head, edge, tail ORDER BY edge.support DESC, edge.score DESC, edge.key SKIP 0
WHERE NOT EXISTS {
  MATCH (one:Concept {lemma: head.lemma, language: 'en'}), (other:Concept {lemma: tail.lemma, language: 'en'})
  WITH one, other
  MATCH (one)-[fact {origin: 'conceptnet'}]->(other) WHERE type(fact) = type(edge)
}
RETURN head.name AS head, type(edge) AS relation, tail.name AS tail,
       edge.score AS score, edge.support AS support, edge.origin AS origin
LIMIT $limit
