"""Meta ARE's trace format, `are_simulation_v1`, both ways."""
