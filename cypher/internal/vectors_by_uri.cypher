// Takes:   $uris
// Returns: uri, vector
MATCH (embedding:Embedding) WHERE embedding.uri IN $uris
RETURN embedding.uri AS uri, embedding.vector AS vector
