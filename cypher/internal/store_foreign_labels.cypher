// Which of our labels a database already uses.
// Returns: label
CALL db.labels() YIELD label
WHERE label IN ['Concept', 'Embedding', 'Run', 'Pair', 'Path', 'Claim', 'Decision', 'Withheld']
  AND EXISTS { MATCH (:$(label)) }  // An index alone, as an interrupted set-up leaves it, also lists its label.
RETURN label ORDER BY label
