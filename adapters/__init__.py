"""One small module for each agent framework. Adapters only translate. Internal: import `are_arena`."""
