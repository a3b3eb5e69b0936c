"""Noise: tools that fail, tools under other names, and events that have nothing to do with the task."""
