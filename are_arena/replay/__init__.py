"""Playing episodes again from their recorded replies."""
