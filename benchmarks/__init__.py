"""Measurements, each beside its baseline in one run. docs/performance.md gives the commands and the figures."""
