// The shortest paths of up to 3 trusted edges between two concepts, the heaviest first.
// Takes:   $source, $target, $limit = 25
// Returns: edges, weight
MATCH (source:Concept {uri: '/c/en/' + replace(toLower($source), ' ', '_')}),
      (target:Concept {uri: '/c/en/' + replace(toLower($target), ' ', '_')})
WITH source, target WHERE source <> target
MATCH path = allShortestPaths((source)-[*..3]-(target))
WHERE all(edge IN relationships(path) WHERE edge.status <> 'predicted')
RETURN DISTINCT [edge IN relationships(path) | startNode(edge).name + ' ' + type(edge) + ' ' + endNode(edge).name] AS edges,
       round(reduce(sum = 0.0, edge IN relationships(path) | sum + coalesce(edge.weight, 1.0)), 3) AS weight
ORDER BY weight DESC, edges LIMIT $limit
