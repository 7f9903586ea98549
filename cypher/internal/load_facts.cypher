// Add facts of one relation, and never change one that is stored.
// Takes: $origin, $relation, $rows as [head's element id, tail's element id, weight, head sense, tail sense]
UNWIND $rows AS row
MATCH (head) WHERE elementId(head) = row[0]
MATCH (tail) WHERE elementId(tail) = row[1]
MERGE (head)-[edge:$($relation) {origin: $origin, status: 'fact', head_sense: row[3], tail_sense: row[4]}]->(tail)
ON CREATE SET edge.weight = row[2]
