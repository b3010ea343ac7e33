"""Measures `judge` and `annotate` on uses that no fit or choice has seen."""
