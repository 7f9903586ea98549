// Store the pairs that are new, with their paths.
// Takes: $pairs as {run, own: {key, id, text_a, text_b}, paths: [{own, uses: [{key, step, score, refines}]}]}
// Needs: their runs and claims
UNWIND $pairs AS row
WITH row WHERE NOT EXISTS { (:Pair {key: row.own.key}) }
MATCH (run:Run {id: row.run})
CREATE (run)-[:HAS_PAIR]->(pair:Pair)
SET pair = row.own
WITH pair, row
UNWIND row.paths AS found
CREATE (pair)-[:HAS_PATH]->(path:Path)
SET path = found.own
WITH path, found
UNWIND found.uses AS use
MATCH (claim:Claim {key: use.key})
CREATE (path)-[:USES {step: use.step, score: use.score, refines: use.refines}]->(claim)
