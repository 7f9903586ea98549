// Returns: run, the id of the latest one; no row if there is none
MATCH (run:Run)
RETURN run.id AS run ORDER BY run.started DESC LIMIT 1
