"""The tables that are derived from the merged corpus. `steps` lists them."""
