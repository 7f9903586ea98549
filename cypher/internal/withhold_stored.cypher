// Move facts out of the concept graph, to the decision that rejects them.
// Takes: $triple (its key), $edges (element ids)
MATCH (decision:Decision {triple: $triple})
UNWIND $edges AS id
MATCH (head)-[edge]->(tail) WHERE elementId(edge) = id
CREATE (decision)-[:WITHHOLDS]->(withheld:Withheld {head: head.uri, relation: type(edge), tail: tail.uri})
SET withheld += properties(edge)
DELETE edge
