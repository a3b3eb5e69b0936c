"""Generated worlds: one persona each, whose people and plans agree across the apps."""
