"""One folder for each language, which `text.language.open_language` finds by its code."""
