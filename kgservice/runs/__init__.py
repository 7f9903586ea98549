"""A run: one input through one method, into a results file and the graph."""
