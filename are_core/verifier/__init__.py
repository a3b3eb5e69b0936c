"""Holding an agent's writes against the oracle's. It reads a trace, and knows nothing of agents."""
