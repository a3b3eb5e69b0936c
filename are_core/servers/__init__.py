"""Real models. Every server is made to look like a well set-up one, so that its habits favour no arm."""
