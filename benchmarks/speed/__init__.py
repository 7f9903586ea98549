"""The parts of `python -m benchmarks`. Each yields the rows of a table."""
