"""What a user would run in place of kgservice. Each module's `prepare` loads it, and returns what does one job."""
