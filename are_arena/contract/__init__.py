"""The contract that every adapter keeps: the same model replies give the same writes, times and verdict."""

from adapters.registry import load_adapter
from are_arena.contract.cases import BY_NAME
from are_arena.contract.player import Player
from are_core.episode.agent import Adapter
from are_core.errors import InputError, unknown

__all__ = ["CASES", "check_adapter"]

CASES = tuple(BY_NAME)
"""The names of the cases, to make a test of each."""


def check_adapter(adapter: Adapter | str, *cases: str) -> None:
    """Play scripted episodes with an adapter, and raise an `AssertionError` that lists each case it fails.

    Args:
        adapter: The adapter, or anything that `--agent` takes for a single agent.
        *cases: Names from `CASES`. By default, all.
    """
    for name in cases:
        if name not in BY_NAME:
            raise InputError(unknown("case", name, CASES))
    player = Player(load_adapter(adapter) if isinstance(adapter, str) else adapter)
    failures = []
    for name in cases or CASES:
        try:
            BY_NAME[name](player)
        except AssertionError as error:
            failures.append(f"{name}: {error}")
    if failures:
        raise AssertionError(
            "\n".join([f"The adapter fails {len(failures)} of {len(cases or CASES)} cases.", *failures])
        )
