"""Everything that relies on smolagents' private or undocumented parts. No other module may.

tests/adapters/test_internals.py fails, naming the part, when a new release of the framework moves one.
"""

from typing import Any

import smolagents


def print_for_model(executor: smolagents.LocalPythonExecutor, line: str) -> None:
    """Add a line to what the running block of code has printed."""
    executor.state["_print_outputs"] += f"{line}\n"


def request_fields(model: smolagents.Model, *arguments: Any, **options: Any) -> dict[str, Any]:
    """Return the request that smolagents' own clients would send for the arguments of `generate`."""
    fields: dict[str, Any] = model._prepare_completion_kwargs(*arguments, **options)
    return fields
