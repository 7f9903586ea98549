"""The Python API: `KG`, what it returns, and a spaCy component."""
