// One row if the run is stored.
// Takes:   $run
// Returns: cursor and examined, of a refining run
MATCH (run:Run {id: $run})
RETURN run.cursor AS cursor, run.examined AS examined
