"""From sentences to concepts."""
