"""Adapters that misbehave, for workers to load."""

import os
import re
from types import SimpleNamespace


def _agent(respond):
    return lambda tools, model, instructions: SimpleNamespace(respond=respond)


def _spin(_message):
    while True:
        pass


spins = _agent(_spin)
holds_the_interpreter = _agent(lambda _message: re.match(r"(a+)+$", "a" * 80 + "!"))
dies = _agent(lambda _message: os._exit(3))
prints = _agent(lambda _message: print("noise") or "Saved.")
