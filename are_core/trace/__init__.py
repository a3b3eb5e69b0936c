"""What an episode leaves behind: its trace, and the verdict and review in it."""
