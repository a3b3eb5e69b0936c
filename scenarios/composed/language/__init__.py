"""What a task is made of. Each operator knows what it does and how to ask for it."""
