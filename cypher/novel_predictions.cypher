// Predicted edges that ConceptNet lacks in every word form, the best-supported first.
// Takes:   $min_score = 0.0, $limit = 25
// Returns: head, relation, tail, score, support, origin
MATCH (claim:Claim {predicted: true})
MATCH (head:Concept {uri: claim.head_uri}), (tail:Concept {uri: claim.tail_uri})
WITH claim, head, tail
MATCH (head)-[edge {key: claim.key, status: 'predicted'}]->(tail)
WHERE edge.score >= $min_score AND NOT EXISTS {
  MATCH (one:Concept {lemma: head.lemma, language: 'en'}), (other:Concept {lemma: tail.lemma, language: 'en'})
  WITH one, other
  MATCH (one)-[fact {origin: 'conceptnet'}]->(other) WHERE type(fact) = type(edge)
}
RETURN head.name AS head, type(edge) AS relation, tail.name AS tail,
       edge.score AS score, edge.support AS support, edge.origin AS origin
ORDER BY support DESC, score DESC, head, relation, tail LIMIT $limit
