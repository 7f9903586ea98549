// Tie claims to the refining run that made them, and note how far it has come.
// Takes: $run, $uses as {key, score, refines}, $cursor, $examined
MATCH (run:Run {id: $run})
SET run.cursor = $cursor, run.examined = $examined
WITH run
UNWIND $uses AS use
MATCH (claim:Claim {key: use.key})
MERGE (run)-[refined:REFINED {refines: use.refines}]->(claim)
SET refined.score = use.score
