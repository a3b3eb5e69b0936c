"""Short names for arms, for display only. What a run stores, and what links hold, is the full name."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence

Shorten = Callable[[str], str]

_LONGEST = 60
_HEAD = 20
_DATA_SUFFIX = re.compile(r"(?<=\w)\.(ya?ml|jsonl?|graphml)$", re.IGNORECASE)
# An address is matched so that no part of it is taken for a path. A name that the user chose, such as
# `light/strong`, is neither a model (which follows a sign) nor a file (which has a suffix).
_ADDRESS_MODEL_OR_FILE = re.compile(
    r"\w+://[^\s,@]*|((?<=[@=:])(?!\w+://)[^\s@=:,()]+|[^\s@=:,()]+\.[A-Za-z]\w*(?![^\s@:,)]))"
)


def short_names(names: Sequence[str]) -> Shorten:
    """Return a function that shortens these arms' names, alone or inside a sentence, and keeps them distinct.

    Files lose their folders, and models their providers, except for those that tell two of them apart.
    """
    paths = dict.fromkeys(path for name in names for path in _ADDRESS_MODEL_OR_FILE.findall(name) if path)
    # A team in `react.yaml` must not take the name of the agent `react`.
    words = {word: [word] for name in names for word in re.split(r"[\s@=:,()]", name)}
    chosen = _first_distinct(words | {path: _endings(path) for path in paths})
    endings = {path: chosen[path] for path in paths}
    plain = {name: _ADDRESS_MODEL_OR_FILE.sub(lambda found: endings.get(found[0], found[0]), name) for name in names}
    short = endings | _first_distinct({name: [*_cuts(each), each, name] for name, each in plain.items()})
    longest_first = "|".join(map(re.escape, sorted(short, key=len, reverse=True)))
    whole = re.compile(rf"(?<![\w/\\.-])(?:{longest_first})(?![\w/\\-]|\.\w)")
    return lambda text: short.get(text) or whole.sub(lambda found: short.get(found[0], ""), text)


def _endings(path: str) -> list[str]:
    """Return the ways to write a path, from the shortest."""
    starts = [0, *(found.end() for found in re.finditer(r"[/\\](?=.)", path))]
    return [_DATA_SUFFIX.sub("", path[starts[-1] :]), *(path[start:] for start in reversed(starts))]


def _cuts(name: str) -> Iterable[str]:
    """Yield the start of a long name with each later stretch of it, from its end backwards."""
    stretch = _LONGEST - _HEAD - 2
    for end in range(len(name), _HEAD, -stretch // 2) if len(name) > _LONGEST else ():
        yield f"{name[:_HEAD]}…{name[max(end - stretch, _HEAD) : end]}{'…' * (end < len(name))}"


def _first_distinct(options: Mapping[str, list[str]]) -> dict[str, str]:
    """Give each key the first of its options that no other key takes. Its last option must be its own."""
    left = {key: list(each) for key, each in options.items()}
    while True:
        taken = Counter(each[0] for each in left.values())
        clashing = [each for each in left.values() if taken[each[0]] > 1 and len(each) > 1]
        if not clashing:
            return {key: each[0] for key, each in left.items()}
        for each in clashing:
            del each[0]
