// Returns: run, the id of the latest one; no row if there is none
MATCH (latest:Run)
RETURN latest.id AS run ORDER BY latest.started DESC LIMIT 1
