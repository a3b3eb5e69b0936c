"""Models behind the gateway: real ones through litellm, and scripted ones."""
