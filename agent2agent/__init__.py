"""Teams of agents: the topology, its presets, and delegation. Internal: import `are_arena.teams`."""
