// A concept's facts and accepted edges, with no undecided prediction.
// Takes:   $term, $min_weight = 1.0, $limit = 25
// Returns: head, relation, tail, status, origin, weight
MATCH (concept:Concept {uri: '/c/en/' + replace(toLower($term), ' ', '_')})-[edge]-(other)
WHERE other <> concept
  AND (edge.status = 'accepted' OR edge.status = 'fact' AND coalesce(edge.weight, 1.0) >= $min_weight)
RETURN startNode(edge).name AS head, type(edge) AS relation, endNode(edge).name AS tail,
       edge.status AS status, edge.origin AS origin, edge.weight AS weight
ORDER BY status, coalesce(weight, 1.0) DESC, relation, head, tail LIMIT $limit
