// Every decision.
// Returns: triple (the key that all its word forms share), verdict, head, relation, tail
MATCH (decision:Decision)
RETURN decision.triple AS triple, decision.verdict AS verdict,
       decision.head AS head, decision.relation AS relation, decision.tail AS tail
ORDER BY triple
