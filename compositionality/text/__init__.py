"""Tokens and sentences, and the classes that a language fills."""
