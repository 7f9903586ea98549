"""Find the unstated commonsense between two sentences, and keep it in Neo4j."""

__version__ = "0.2.0"
