"""From what a user asks for to the arms and tasks of a run."""
