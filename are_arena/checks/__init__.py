"""What `are check` and `are list` find out without running an agent."""
