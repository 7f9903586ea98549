// Takes: $runs as {id, method, models, vectors}
UNWIND $runs AS row
MERGE (run:Run {id: row.id})
ON CREATE SET run = row, run.started = datetime()
