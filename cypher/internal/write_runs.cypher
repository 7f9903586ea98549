// Takes: $runs as {id, method, models, vectors, origins}
UNWIND $runs AS row
MERGE (run:Run {id: row.id})
ON CREATE SET run = row, run.started = datetime()
ON MATCH SET run.origins = run.origins + [origin IN row.origins WHERE NOT origin IN run.origins]
