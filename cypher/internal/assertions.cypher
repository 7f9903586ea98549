// Edges by ConceptNet's own criteria, the heaviest facts first. A symmetric edge matches from either end.
// Takes:   $anchor (a concept's URI); or else null, and then $relation. The rest may be null:
//          $relation; $near and $far (prefixes of the ends' URIs with their senses; near is the anchor's end);
//          $near_is ('start' or 'end'); $symmetric (relations); $statuses; $limit
// Returns: start and end as [uri, name, sense], relation, status, origin, weight, score
CALL () {
  MATCH (near:Concept {uri: $anchor})-[edge]-(far) WHERE $relation IS NULL OR type(edge) = $relation
  RETURN near, edge, far
  UNION ALL
  UNWIND CASE WHEN $anchor IS NULL THEN [$relation] ELSE [] END AS relation
  MATCH (near:Concept)-[edge:$(relation)]-(far)
  RETURN near, edge, far
}
WITH edge, near, far, startNode(edge) = near AS forwards WHERE edge.status IN $statuses
WITH edge, forwards, type(edge) IN $symmetric AS symmetric,
     [near.uri, near.name, CASE WHEN forwards THEN edge.head_sense ELSE edge.tail_sense END] AS near,
     [far.uri, far.name, CASE WHEN forwards THEN edge.tail_sense ELSE edge.head_sense END] AS far
WHERE (near[0] + '/' + near[2] + '/') STARTS WITH $near AND (far[0] + '/' + far[2] + '/') STARTS WITH $far
  AND (symmetric OR $near_is IS NULL OR forwards = ($near_is = 'start'))
WITH edge, near, far, CASE WHEN symmetric AND $near_is IS NOT NULL THEN $near_is = 'start' ELSE forwards END AS leads
WITH edge, min(CASE WHEN leads THEN [near, far] ELSE [far, near] END) AS ends
RETURN ends[0] AS start, ends[1] AS end, type(edge) AS relation, edge.status AS status, edge.origin AS origin,
       edge.weight AS weight, edge.score AS score
ORDER BY status <> 'fact', coalesce(weight, score, 1.0) DESC, relation, start, end, origin, edge.model
LIMIT $limit
