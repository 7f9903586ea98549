// Store the pairs that are new, with their paths. Their positions follow those that their run has.
// Takes: $pairs as {run, own: {key, id, text_a, text_b}, paths: [{own, uses: [{key, step, score, refines}]}]}
// Needs: their runs and claims
UNWIND range(0, size($pairs) - 1) AS index
WITH index, $pairs[index] AS row WHERE NOT EXISTS { (:Pair {key: row.own.key}) }
MATCH (run:Run {id: row.run})
WITH run, COUNT { (run)-[:HAS_PAIR]->() } AS stored, row ORDER BY index
WITH run, stored, collect(row) AS rows
UNWIND range(0, size(rows) - 1) AS index
WITH run, rows[index] AS row, stored + index + 1 AS position
CREATE (run)-[:HAS_PAIR]->(pair:Pair)
SET pair = row.own, pair.position = position
WITH pair, row
UNWIND row.paths AS found
CREATE (pair)-[:HAS_PATH]->(path:Path)
SET path = found.own
WITH path, found
UNWIND found.uses AS use
MATCH (claim:Claim {key: use.key})
CREATE (path)-[:USES {step: use.step, score: use.score, refines: use.refines}]->(claim)
