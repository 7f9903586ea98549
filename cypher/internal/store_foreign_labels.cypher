// Which of our labels a database already uses.
// Returns: label
CALL db.labels() YIELD label
WHERE label IN ['Concept', 'Embedding', 'Run', 'Pair', 'Path', 'Claim', 'Decision', 'Withheld']
RETURN label ORDER BY label
