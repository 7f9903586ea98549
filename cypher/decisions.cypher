// Your decisions, each with the number of facts that it keeps out of the graph.
// Returns: head, relation, tail, decision, withheld
MATCH (decision:Decision)
RETURN decision.head AS head, decision.relation AS relation, decision.tail AS tail, decision.verdict AS decision,
       COUNT { (decision)-[:WITHHOLDS]->() } AS withheld
ORDER BY decision, head, relation, tail
