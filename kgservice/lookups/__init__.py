"""Questions to the graph about terms and texts."""
