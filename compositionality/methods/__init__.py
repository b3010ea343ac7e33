"""One file a method, which declares its metrics and its features."""
