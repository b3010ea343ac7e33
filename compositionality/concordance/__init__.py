"""Every use of a phrase or a word in an index, each with the words around it."""
