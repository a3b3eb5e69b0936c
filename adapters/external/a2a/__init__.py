"""Agents behind the A2A protocol: the task goes over A2A, and the tools and the model are served as to a command."""
