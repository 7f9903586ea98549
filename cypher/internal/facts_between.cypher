// For each two sets of English lemmas, the specific facts that join them: directly, or by two of a user's own.
// Takes:   $sides as [lemmas, lemmas], $unwanted (relations), $own (whether a user has loaded any facts),
//          $hub (a concept with more edges starts no chain)
// Returns: edges as [head, relation, tail, origin, status, weight]; one row for each of $sides, in order
UNWIND $sides AS sides
WITH COLLECT { MATCH (concept:Concept {language: 'en'}) WHERE concept.lemma IN sides[0] RETURN concept } AS firsts,
     COLLECT { MATCH (concept:Concept {language: 'en'}) WHERE concept.lemma IN sides[1] RETURN concept } AS seconds
RETURN COLLECT {
  CALL (firsts, seconds) {
    UNWIND firsts AS first
    UNWIND seconds AS second
    MATCH (first)-[edge]-(second) WHERE first.lemma <> second.lemma
    RETURN [edge] AS edges
    UNION
    UNWIND CASE WHEN $own THEN firsts ELSE [] END AS first
    WITH first, seconds WHERE COUNT { (first)-[known]-() WHERE known.status <> 'predicted' } <= $hub
    MATCH (first)-[one]-(middle) WHERE one.origin <> 'conceptnet' AND one.status <> 'predicted'
    UNWIND seconds AS second
    MATCH (middle)-[other]-(second) WHERE other.origin <> 'conceptnet' AND other <> one AND second <> first
    RETURN [one, other] AS edges
  }
  WITH edges WHERE all(edge IN edges WHERE edge.status <> 'predicted' AND NOT type(edge) IN $unwanted)
  UNWIND edges AS edge
  RETURN DISTINCT [startNode(edge).name, type(edge), endNode(edge).name, edge.origin, edge.status, edge.weight]
} AS edges
