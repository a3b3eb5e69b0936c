"""Where scenarios come from: the built-in suite, Gaia2's dataset and the builder. Internal: import `are_arena`."""

from pkgutil import extend_path

# This package hides a user's plain folder of the same name, whose modules should stay importable.
__path__ = extend_path(__path__, __name__)
