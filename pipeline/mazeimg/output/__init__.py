"""Output: a solution becomes files and JSON."""
