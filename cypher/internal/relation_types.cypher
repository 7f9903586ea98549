// Returns: relation
CALL db.relationshipTypes() YIELD relationshipType
RETURN relationshipType AS relation
