"""Outside files as records."""
