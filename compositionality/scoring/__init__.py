"""The `Scorer`, and the combined score with its weights."""
