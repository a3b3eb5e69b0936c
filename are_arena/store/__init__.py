"""A run's folder: its formats, and reading and writing it."""
