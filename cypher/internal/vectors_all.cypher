// Returns: uri, vector; in the order of the index, so that the same vectors give the same FAISS index
MATCH (embedding:Embedding) WHERE embedding.uri IS NOT NULL
RETURN embedding.uri AS uri, embedding.vector AS vector
ORDER BY uri
