// The facts and accepted edges that state each triple, in any word form, heaviest first.
// Takes:   $triples as [head lemma, relation, tail lemma, whether it is symmetric]
// Returns: edges as [head, relation, tail, origin, status, weight]; one row for each triple, in order
UNWIND $triples AS triple
RETURN COLLECT {
  MATCH (head:Concept {lemma: triple[0], language: 'en'}), (tail:Concept {lemma: triple[2], language: 'en'})
  WITH head, tail
  MATCH (head)-[edge]-(tail)
  WHERE type(edge) = triple[1] AND edge.status <> 'predicted' AND (triple[3] OR startNode(edge) = head)
  RETURN [head.name, type(edge), tail.name, edge.origin, edge.status, edge.weight] AS found
  ORDER BY coalesce(edge.weight, 1.0) DESC, found
} AS edges
