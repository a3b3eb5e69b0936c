"""What each arm does to the requests, measured under a scripted model."""
