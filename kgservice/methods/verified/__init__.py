"""The `verified` method: propose candidates, verify each against the two texts, and join the best into paths."""
