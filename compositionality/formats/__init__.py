"""Prose and tables out of files, with their places."""
