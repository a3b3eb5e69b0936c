"""Agents whose episodes are replayed or judged again. They are loaded by reference."""

import os
from types import SimpleNamespace


def raises(tools, model, instructions):
    return SimpleNamespace(respond=lambda _message: 1 / 0)


def unmetered(tools, model, instructions):
    return SimpleNamespace(respond=lambda _message: "Porto")


def moody(tools, model, instructions):
    """What it asks, and whether it ever does, depends on the environment."""

    def respond(message):
        while os.environ.get("MOOD") == "stuck":
            pass
        return model.complete([{"role": "user", "content": f"{message} I feel {os.environ.get('MOOD')}."}]).text

    return SimpleNamespace(respond=respond)
