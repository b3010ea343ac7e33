"""A corpus's own terminology."""
