"""Errors, typed by who is responsible."""

import difflib
from collections.abc import Iterable, Sequence

from pydantic import ValidationError
from pydantic_core import ErrorDetails


class InputError(Exception):
    """A file or setting from the user cannot be used. The message names the place and what would be accepted."""


class ToolError(Exception):
    """An app refused a call. The agent reads the message."""


class InfraError(Exception):
    """Something outside the agent failed, so the episode cannot be scored."""


class JudgeError(Exception):
    """The verifier could not reach a verdict, so the episode cannot be scored."""


class ContextOverflow(Exception):
    """A request did not fit the model's context. This counts against the agent."""


class EpisodeOver(Exception):
    """Raised from a model call to unwind an agent once its episode has ended."""


class DelegationCapped(Exception):
    """Raised from a model call to unwind a sub-agent that has used up the calls for its task."""


def shorten(text: str, length: int = 120) -> str:
    """Cut text for use inside a message."""
    return text if len(text) <= length else f"{text[: length - 3]}..."


def describe_exception(error: BaseException) -> str:
    """Give an exception's type and text. For a group, give those of its causes, which its own text leaves out."""
    if isinstance(error, BaseExceptionGroup):
        return "; ".join(dict.fromkeys(map(describe_exception, error.exceptions)))
    return f"{type(error).__name__}: {error}"


def suggest(name: str, known: Iterable[str]) -> str:
    """Return a sentence, with a leading space, that offers the nearest known name; empty if none is near."""
    by_lower_case = {candidate.lower(): candidate for candidate in known}
    near = difflib.get_close_matches(name.lower()[:200], by_lower_case, n=1)
    return f" Did you mean {by_lower_case[near[0]]!r}?" if near else ""


def unknown(what: str, name: str, known: Iterable[str]) -> str:
    """Say that a name is not among the known ones, and list those."""
    names = list(known)
    return f"unknown {what} {shorten(name)!r}.{suggest(name, names)} Accepted: {', '.join(names) or 'none'}."


def spell_place(steps: Iterable[str | int]) -> str:
    """Write a place inside a document as `key[3].key`."""
    return "".join(f"[{step}]" if isinstance(step, int) else f".{shorten(step)}" for step in steps).removeprefix(".")


def describe_problem(problem: ErrorDetails) -> str:
    """Say what would have been accepted, for one problem that pydantic found."""
    found = f", got {shorten(repr(problem['input']), 60)}"
    wordings = {
        "missing": "is required",
        "extra_forbidden": "is not a known key",
        "unexpected_keyword_argument": "is not a known key",
        "value_error": problem["msg"].removeprefix("Value error, "),
        "model_type": f"should be an object{found}",
        "dataclass_type": f"should be an object{found}",
    }
    return wordings.get(problem["type"], problem["msg"].removeprefix("Input ") + found)


def describe_invalid(error: ValidationError, prefix: Sequence[str | int] = ()) -> str:
    """Describe the first few problems that pydantic found, each as `place: what is accepted`."""
    problems = [
        ": ".join(filter(None, [spell_place([*prefix, *problem["loc"]]), describe_problem(problem)]))
        for problem in error.errors(include_url=False)[:3]
    ]
    more = error.error_count() - len(problems)
    return "; ".join(problems) + (f" (and {more} more)" if more else "")
