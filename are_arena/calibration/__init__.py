"""Trying a judge model on texts whose right verdict is known."""
