"""Which runs of words are worth a score: the cheap evidence that discovery and annotation share."""
