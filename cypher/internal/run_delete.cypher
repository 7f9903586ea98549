// Takes: $run, which has no parts left
MATCH (run:Run {id: $run})
DELETE run
