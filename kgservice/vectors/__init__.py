"""Phrase vectors: Numberbatch from the graph or MiniLM in its place, and the search among them."""
