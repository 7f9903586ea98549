// A concept's edges: accepted ones, then facts, then predictions, and the strongest of each first.
// Takes:   $term, $limit = 25
// Returns: head, relation, tail, status, origin, weight, score
MATCH (concept:Concept {uri: '/c/en/' + replace(toLower($term), ' ', '_')})-[edge]-(other)
WHERE other <> concept
RETURN startNode(edge).name AS head, type(edge) AS relation, endNode(edge).name AS tail,
       edge.status AS status, edge.origin AS origin, edge.weight AS weight, edge.score AS score
ORDER BY status, coalesce(weight, score, 1.0) DESC, relation, head, tail LIMIT $limit
