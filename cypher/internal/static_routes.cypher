// For each two concepts, their best shortest paths of up to 3 hops over English facts and accepted edges.
// Of paths with the same stops, which differ in parallel edges, only the best counts.
// Takes:   $keys as [uri, uri], $cap, $vague (relations), $avoided (lemmas)
// Returns: found, as [stops, steps]; one row for each key, in order
UNWIND $keys AS ends
RETURN COLLECT {
  MATCH (source:Concept {uri: ends[0]}), (target:Concept {uri: ends[1]})
  WHERE NOT (source.lemma IN $avoided OR target.lemma IN $avoided)
  // A search with conditions takes seven times as long, so it runs only if all the plain one finds fails them.
  WITH source, target, COLLECT { MATCH path = allShortestPaths((source)-[*..3]-(target)) RETURN path } AS plain
  WITH source, target, plain, [
    path IN plain WHERE all(edge IN relationships(path) WHERE edge.status <> 'predicted')
      AND all(stop IN nodes(path) WHERE stop.language = 'en' AND NOT stop.lemma IN $avoided)
  ] AS passed
  UNWIND CASE WHEN size(passed) > 0 OR size(plain) = 0 THEN passed ELSE COLLECT {
    MATCH path = allShortestPaths((source)-[*..3]-(target))
    WHERE all(edge IN relationships(path) WHERE edge.status <> 'predicted')
      AND all(stop IN nodes(path) WHERE stop.language = 'en' AND NOT stop.lemma IN $avoided)
    RETURN path
  } END AS path
  WITH [stop IN nodes(path) | stop.name] AS stops, relationships(path) AS edges
  WITH stops, edges, size([edge IN edges WHERE type(edge) IN $vague]) AS vague,
       reduce(sum = 0.0, edge IN edges | sum + coalesce(edge.weight, 1.0)) AS weight
  WITH stops, min([vague, -weight]) AS rank, collect([vague, -weight, edges]) AS parallel
  ORDER BY rank, stops LIMIT $cap
  RETURN [stops, head(COLLECT {
    UNWIND parallel AS choice
    WITH choice, [edge IN choice[2] |
      [startNode(edge).name, type(edge), endNode(edge).name, edge.origin, edge.status, edge.weight]] AS steps
    RETURN steps ORDER BY choice[0], choice[1], steps
  })]
} AS found
