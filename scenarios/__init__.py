"""Where scenarios come from: the built-in suite, Gaia2's dataset and the builder. Internal: import `are_arena`."""
