// How the two texts of an input row are linked, in each run that saw its id.
// Takes:   $id
// Returns: run, text_a, text_b, rank, score, explanation, edges
MATCH (run:Run)-[:HAS_PAIR]->(pair:Pair {id: toString($id)})-[:HAS_PATH]->(path:Path)
WHERE NOT EXISTS { MATCH (path)-[:USES]->(claim), (:Decision {triple: claim.triple, verdict: 'rejected'}) }
WITH run, pair, path ORDER BY run.started DESC, pair.key, path.rank
RETURN run.id AS run, pair.text_a AS text_a, pair.text_b AS text_b,
       path.rank AS rank, path.score AS score, path.text AS explanation,
       COLLECT {
         MATCH (path)-[use:USES]->(claim)
         RETURN claim.head + ' ' + claim.relation + ' ' + claim.tail + ' (' + claim.origin + ')' ORDER BY use.step
       } AS edges
