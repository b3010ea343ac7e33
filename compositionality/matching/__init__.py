"""Finding a phrase's variants in a passage and in a dictionary. It knows no language."""
