"""`kg serve`: the Python API over HTTP, ConceptNet's own API, and the explorer."""
