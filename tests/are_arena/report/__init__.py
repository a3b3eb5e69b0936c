"""A package, so that the browser closes after these tests: its event loop would be in the way of later ones."""
