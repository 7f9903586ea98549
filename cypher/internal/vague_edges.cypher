// The vague English facts, in a fixed order, from some place on.
// Takes:   $after (a place), $relations; and filters, which may be null: $lemmas (of either end), $origins
// Returns: head, relation, tail, place
MATCH (head:Concept) WHERE head.uri >= $after[0] AND head.uri STARTS WITH '/c/en/'
WITH head ORDER BY head.uri
CALL (head) {
  MATCH (head)-[edge:RelatedTo|HasContext]->(tail)
  WHERE type(edge) IN $relations AND edge.status = 'fact' AND tail.language = 'en'
    AND ($lemmas IS NULL OR head.lemma IN $lemmas OR tail.lemma IN $lemmas)
    AND ($origins IS NULL OR edge.origin IN $origins)
  WITH DISTINCT tail.name AS tail, [head.uri, tail.uri, type(edge)] AS place WHERE place > $after
  RETURN tail, place ORDER BY place
}
RETURN head.name AS head, place[2] AS relation, tail, place
