// A term's edges in all its word forms: facts first, then specific before vague, then strong before weak.
// Takes:   $lemma, $language; and filters, each of which may be null: $other (the other end's lemma),
//          $relations, $origins, $min_score (which facts, having no score, pass)
// Returns: head, relation, tail, and the edge's properties
MATCH (concept:Concept {lemma: $lemma})-[edge]-(other:Concept)
WHERE concept.language = $language AND concept <> other
  AND ($other IS NULL OR other.lemma = $other)
  AND ($relations IS NULL OR type(edge) IN $relations)
  AND ($origins IS NULL OR edge.origin IN $origins)
  AND ($min_score IS NULL OR edge.status <> 'predicted' OR edge.score >= $min_score)
WITH DISTINCT edge
WITH edge, startNode(edge).name AS head, type(edge) AS relation, endNode(edge).name AS tail
RETURN head, relation, tail, edge.status AS status, edge.origin AS origin,
       edge.weight AS weight, edge.score AS score, edge.support AS support, edge.model AS model,
       nullIf(edge.head_sense, '') AS head_sense, nullIf(edge.tail_sense, '') AS tail_sense,
       edge.refines AS refines
ORDER BY status = 'predicted',
         relation IN ['RelatedTo', 'HasContext', 'FormOf', 'DerivedFrom'] OR relation STARTS WITH 'Etymolog',
         coalesce(weight, score, 1.0) DESC, support DESC, relation, head, tail, origin, head_sense, tail_sense
