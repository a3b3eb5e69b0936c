"""The model clients that a user's agent builds itself, in process. They are met at the HTTP layer, not SDK by SDK."""
