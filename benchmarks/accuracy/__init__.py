"""Agreement of the score with people, and the refitting of its weights."""
