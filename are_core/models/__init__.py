"""Models behind the gateway: what is asked of one, and how real ones are reached."""
