"""Models behind the gateway: what is asked of one, and what it answers."""
