// Add the vectors that are new, as float32. Run it under the writers' lock.
// Takes:   $rows, all distinct, as [uri, vector]
// Returns: added
UNWIND range(0, size($rows) - 1) AS row
WITH row WHERE NOT EXISTS { (:Embedding {uri: $rows[row][0]}) }
CREATE (embedding:Embedding {uri: $rows[row][0]})
WITH embedding, row
CALL db.create.setNodeVectorProperty(embedding, 'vector', $rows[row][1])
RETURN count(*) AS added
