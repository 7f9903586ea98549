// The origins of predictions that results files brought.
// Returns: origin
MATCH (run:Run) UNWIND run.origins AS origin
RETURN DISTINCT origin
