// Each run with what it stored, the latest first.
// Returns: run, method, started, pairs, linked, paths, predictions, examined (vague edges, by `kg refine`), models, vectors
MATCH (run:Run)
WITH run ORDER BY run.started DESC
RETURN run.id AS run, run.method AS method, toString(datetime.truncate('second', run.started)) AS started,
       COUNT { (run)-[:HAS_PAIR]->() } AS pairs,
       COUNT { (run)-[:HAS_PAIR]->(pair) WHERE EXISTS { (pair)-[:HAS_PATH]->() } } AS linked,
       COUNT { (run)-[:HAS_PAIR]->()-[:HAS_PATH]->() } AS paths,
       COUNT {
         MATCH (run)-[:HAS_PAIR|HAS_PATH|USES|REFINED*1..3]->(claim:Claim {predicted: true}) RETURN DISTINCT claim
       } AS predictions,
       run.examined AS examined, run.models AS models, run.vectors AS vectors
