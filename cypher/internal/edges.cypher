// The edges of some lemmas: accepted ones and facts first, then specific before weak, then heavy before light.
// Takes:   $lemmas, $language, $weak (relations); and filters, each of which may be null: $others (lemmas of
//          the other end), $relations, $origins, $min_score (which only a prediction can fail)
// Returns: hop as [near lemma, far lemma, far degree, whether near is the head], edge as the fields of a Statement
MATCH (concept:Concept)-[edge]-(other)
WHERE concept.lemma IN $lemmas AND concept.language = $language AND concept <> other
  AND ($others IS NULL OR other.lemma IN $others)
  AND ($relations IS NULL OR type(edge) IN $relations)
  AND ($origins IS NULL OR edge.origin IN $origins)
  AND ($min_score IS NULL OR edge.status <> 'predicted' OR edge.score >= $min_score)
  AND (concept.lemma <> other.lemma OR startNode(edge) = concept)
WITH [concept.lemma, other.lemma, COUNT { (other)--() }, startNode(edge) = concept] AS hop, properties(edge) AS own,
     startNode(edge).name AS head, type(edge) AS relation, endNode(edge).name AS tail
ORDER BY own.status, relation IN $weak, coalesce(own.weight, own.score, 1.0) DESC, own.support DESC, hop[2] DESC,
         relation, head, tail, own.origin, own.head_sense, own.tail_sense
RETURN hop, [head, relation, tail, own.status, own.origin, own.weight, own.score, own.support, nullIf(own.model, ''),
             nullIf(own.head_sense, ''), nullIf(own.tail_sense, ''), own.refines] AS edge
