"""The enriched universes, and their records as tables that a program can query."""
