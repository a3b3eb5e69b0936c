"""smolagents. Importing this package does not import the framework."""
