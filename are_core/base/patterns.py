"""Regular expressions from files and agents. Callers match them with a timeout."""

import regex

MATCH_REAL_SECONDS = 2.0
_MAX_PATTERN_SIZE = 100_000


def compile_pattern(pattern: str) -> "regex.Pattern[str]":
    """Compile a pattern that ignores case. Raises `ValueError` if it is invalid or compiling could stall."""
    # The library unrolls counted repeats while it compiles, and its timeout only covers matching.
    size = len(pattern)
    for count in regex.findall(r"\{\s*(\d{1,12})", pattern[:_MAX_PATTERN_SIZE]):
        size = min(size * max(int(count), 1), _MAX_PATTERN_SIZE + 1)
    if size > _MAX_PATTERN_SIZE:
        raise ValueError("the regular expression is too large. Use a shorter one, with fewer counted repeats")
    try:
        return regex.compile(pattern, regex.IGNORECASE)
    except (regex.error, RecursionError) as error:
        raise ValueError(f"invalid regular expression: {error}") from None
