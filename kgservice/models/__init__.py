"""The trained models: their files, their conversion to int8, and inference."""
