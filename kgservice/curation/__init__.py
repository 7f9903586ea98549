"""What users do with predictions: decide on them, forget runs, and export."""
