"""Writing a run in the forms that other tools read."""
