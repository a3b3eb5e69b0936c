"""Writing scenarios in Python or YAML, and exporting them."""
