// For each concept, its best English neighbours over facts and accepted edges: specific, then heavy.
// Takes:   $keys (uris), $cap, $vague (relations), $avoided (lemmas)
// Returns: found (names); one row for each key, in order
UNWIND $keys AS uri
RETURN COLLECT {
  MATCH (concept:Concept {uri: uri})-[edge]-(other)
  WHERE edge.status <> 'predicted' AND other <> concept AND other.language = 'en' AND NOT other.lemma IN $avoided
  WITH other, min([type(edge) IN $vague, -coalesce(edge.weight, 1.0)]) AS rank
  RETURN other.name AS name ORDER BY rank, name LIMIT $cap
} AS found
