"""Reading a phrase, its variants, and matching them in a corpus, a text or a dictionary."""
