// The edges of some lemmas: accepted ones and facts first, then specific before weak, then those of $forms, then
// heavy before light.
// Takes:   $lemmas, $language, $weak (relations), $forms (names), $limit (for the facts, and for the predictions);
//          and filters, each of which may be null: $others (lemmas of the other end), $max_degree (of that end),
//          $relations, $origins, $min_score (which only a prediction can fail)
// Returns: for each of the two kinds, matches (how many there are) and hops, as
//          [near lemma, far lemma, far degree, whether near is the head, the fields of a Statement]
// To compare nodes is five times as fast as to read their lemmas.
WITH COLLECT { MATCH (other:Concept) WHERE other.lemma IN coalesce($others, []) RETURN other } AS others
MATCH (concept:Concept)-[edge]-(other)
WHERE concept.lemma IN $lemmas AND concept.language = $language AND concept <> other
  AND ($others IS NULL OR other IN others)
WITH concept, edge, other, COUNT { (other)--() } AS degree, startNode(edge) = concept AS forwards
WHERE ($max_degree IS NULL OR degree <= $max_degree)
  AND ($relations IS NULL OR type(edge) IN $relations)
  AND ($origins IS NULL OR edge.origin IN $origins)
  AND ($min_score IS NULL OR edge.status <> 'predicted' OR edge.score >= $min_score)
  AND (forwards OR concept.lemma <> other.lemma)
WITH concept, edge, other, degree, forwards
ORDER BY edge.status, type(edge) IN $weak, NOT concept.name IN $forms, coalesce(edge.weight, edge.score, 1.0) DESC,
         edge.support DESC, degree DESC, type(edge), startNode(edge).name, endNode(edge).name, edge.origin,
         edge.head_sense, edge.tail_sense
WITH edge.status = 'predicted' AS predicted,
     collect({near: concept, edge: edge, far: other, degree: degree, forwards: forwards}) AS found
RETURN size(found) AS matches, [hop IN found[..$limit] | [
  hop.near.lemma, hop.far.lemma, hop.degree, hop.forwards,
  startNode(hop.edge).name, type(hop.edge), endNode(hop.edge).name, hop.edge.status, hop.edge.origin, hop.edge.weight,
  hop.edge.score, hop.edge.support, nullIf(hop.edge.model, ''), nullIf(hop.edge.head_sense, ''),
  nullIf(hop.edge.tail_sense, ''), hop.edge.refines
]] AS hops
ORDER BY predicted
