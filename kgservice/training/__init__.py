"""Reproduce the shipped weights, or train on other triples."""
