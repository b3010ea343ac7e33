"""Measurements of accuracy and speed. Each takes its data by path."""
