"""The combined score: a small model over the methods' evidence."""
