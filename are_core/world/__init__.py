"""The simulated phone in play. It knows nothing of agents or models."""
