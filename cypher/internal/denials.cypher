// The English facts with these relations, such as NotCapableOf.
// Takes:   $relations
// Returns: head, relation, tail
CALL db.relationshipTypes() YIELD relationshipType AS relation
WHERE relation IN $relations
MATCH (head:Concept {language: 'en'})-[edge:$(relation)]->(tail:Concept {language: 'en'})
WHERE edge.status <> 'predicted'
RETURN head.name AS head, relation, tail.name AS tail
