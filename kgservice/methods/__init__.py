"""Methods take a batch of pairs and return paths. They know nothing of files or terminals."""
