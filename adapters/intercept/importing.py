"""Importing users' agents to check them, when they may build model clients of their own."""

import re
from collections.abc import Iterator
from contextlib import contextmanager

from are_core.errors import InputError

_ABOUT_A_KEY = re.compile(r"api.?key", re.IGNORECASE)


@contextmanager
def importing_agents(*, intercept: bool) -> Iterator[None]:
    """Let agents build their clients as they are imported, or say that `--intercept` would."""
    if intercept:
        from adapters.intercept.own_clients import clients_without_calls  # It imports every wire protocol.

        with clients_without_calls():
            yield
        return
    try:
        yield
    except InputError as error:
        if error.__cause__ is None or not _ABOUT_A_KEY.search(str(error.__cause__)):
            raise
        raise InputError(
            f"{str(error).rstrip('.')}. With --intercept, the run's model answers its clients, and they need no key."
        ) from error
