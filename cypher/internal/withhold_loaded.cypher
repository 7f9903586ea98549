// Keep facts that a load brought, and that a user has rejected, with their decisions.
// Takes:   $origin, $facts as {triple, head, relation, tail, weight, head_sense, tail_sense}
// Returns: added
UNWIND $facts AS fact
MATCH (decision:Decision {triple: fact.triple})
MERGE (decision)-[:WITHHOLDS]->(withheld:Withheld {
  head: fact.head, relation: fact.relation, tail: fact.tail, origin: $origin,
  head_sense: fact.head_sense, tail_sense: fact.tail_sense
})
WITH fact, withheld WHERE withheld.status IS NULL
SET withheld.status = 'fact', withheld.weight = fact.weight
RETURN count(DISTINCT withheld) AS added
