"""The simulated world, the episode, the model gateway and the verifier. Internal: import `are_arena`."""
