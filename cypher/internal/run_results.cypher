// A page of a run's pairs as result rows, without the paths that hold a rejected edge.
// Takes:   $run, $offset, $limit
// Returns: id, text_a, text_b, run, paths
MATCH (run:Run {id: $run})-[:HAS_PAIR]->(pair:Pair)
WITH run, pair ORDER BY pair.position, pair.id, pair.key SKIP $offset LIMIT $limit
RETURN pair.id AS id, pair.text_a AS text_a, pair.text_b AS text_b, run {.id, .method, .vectors} AS run, COLLECT {
  MATCH (pair)-[:HAS_PATH]->(path:Path)
  WHERE NOT EXISTS { MATCH (path)-[:USES]->(claim), (:Decision {triple: claim.triple, verdict: 'rejected'}) }
  WITH path ORDER BY path.rank
  RETURN path {.source, .target, .score, .text, .source_span, .target_span, edges: COLLECT {
    MATCH (path)-[use:USES]->(claim)
    WITH use, claim ORDER BY use.step
    RETURN claim {.head, .relation, .tail, .origin, score: use.score, refines: use.refines, status: CASE
      WHEN NOT claim.predicted AND claim.origin <> 'user' THEN 'fact'
      WHEN EXISTS { (:Decision {triple: claim.triple}) } THEN 'accepted'
      ELSE 'predicted'
    END}
  }}
} AS paths
