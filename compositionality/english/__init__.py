"""English: word classes, morphology, WordNet and the rules of phrases."""
