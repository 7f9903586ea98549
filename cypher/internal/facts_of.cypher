// For each English lemma, its best facts and accepted edges: specific, then heavy.
// Takes:   $lemmas, $cap, $vague and $unwanted (relations)
// Returns: lemma, edges as [own end, other end, head, relation, tail, status, origin, weight]; one row for each lemma
UNWIND $lemmas AS lemma
RETURN lemma, COLLECT {
  MATCH (concept:Concept {lemma: lemma, language: 'en'})-[edge]-(other)
  WHERE NOT type(edge) IN $unwanted AND edge.status <> 'predicted'
  WITH concept, edge, other
  ORDER BY type(edge) IN $vague, coalesce(edge.weight, 1.0) DESC, other.name, type(edge) LIMIT $cap
  WHERE other.language = 'en' AND other.lemma <> lemma
  RETURN [concept.name, other.name, startNode(edge).name, type(edge), endNode(edge).name,
          edge.status, edge.origin, edge.weight]
} AS edges
