"""Neo4j: the private server, the connection, loads, look-ups and write-back."""
