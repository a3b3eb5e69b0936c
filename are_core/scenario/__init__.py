"""Scenarios: the `are_simulation_v1` format, its event graph and where files come from."""
