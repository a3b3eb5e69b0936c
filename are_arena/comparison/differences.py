"""What differs between arms, and whether the user meant it to."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations
from typing import Any

import orjson

from are_arena.comparison.entries import Entry, TaskKey, task_key
from are_arena.comparison.result import Difference
from are_core.base.seeds import digest
from are_core.errors import InputError, unknown

_NOT_SET = "not set"
# Part of what was chosen with another agent or model.
_FOLLOWS = {"team": "agent", "options": "agent", "code_digest": "agent", "code_files": "agent", "api_base": "model"}
# Where an arm lacks one of these, it cannot have moved that arm's score.
_ONLY_WHERE_USED = ("versions", "suite_version", "concurrency", "scenarios")


class Differences:
    """The settings of some entries, side by side. Raises `InputError` if `vary` names one that does not differ."""

    def __init__(self, entries: Sequence[Entry], vary: Sequence[str]) -> None:
        self._entries = entries
        changed = _changed_scenarios(entries)
        settings = [_settings(entry, changed) for entry in entries]
        self._values: dict[str, list[str | None]] = {}
        for name in dict.fromkeys(name for each in settings for name in each):
            values = [each.get(name, None if _group(name) in _ONLY_WHERE_USED else _NOT_SET) for each in settings]
            held = {(entry.scoring, value) for entry, value in zip(entries, values, strict=True) if value is not None}
            if len(held) > len({scoring for scoring, _ in held}):
                self._values[name] = values
        self._declared = {"agent", "model"} | {name for word in vary for name in self._named_by(word)}
        self._undeclared = {
            (one, other): self._between(one, other)
            for one, other in combinations(range(len(entries)), 2)
            if entries[one].run is not entries[other].run
        }

    def undeclared(self, among: Sequence[int]) -> list[str]:
        """Name the settings in which any two of these entries differ without the user having said so."""
        pairs = combinations(sorted(among), 2)
        return list(dict.fromkeys(name for pair in pairs for name in self._undeclared.get(pair, ())))

    def listed(self) -> list[Difference]:
        undeclared = self.undeclared(range(len(self._entries)))
        return [
            Difference(
                setting=name,
                values={
                    entry.name: value for entry, value in zip(self._entries, values, strict=True) if value is not None
                },
                declared=name not in undeclared,
            )
            for name, values in self._values.items()
        ]

    def _named_by(self, word: str) -> list[str]:
        names = [name for name in self._values if is_named_by(name, word)]
        if not names:
            raise InputError(f"--vary takes a setting that differs: {unknown('difference', word, self._values)}")
        return names

    def _differ(self, values: Sequence[str | None], one: int, other: int) -> bool:
        is_comparable = self._entries[one].scoring == self._entries[other].scoring
        return is_comparable and None not in (values[one], values[other]) and values[one] != values[other]

    def _between(self, one: int, other: int) -> list[str]:
        runs = [self._entries[one].run, self._entries[other].run]
        differing = {name: values for name, values in self._values.items() if self._differ(values, one, other)}

        def is_compared_within_a_run(values: Sequence[str | None]) -> bool:
            return any(
                {values[one], values[other]}
                <= {value for entry, value in zip(self._entries, values, strict=True) if entry.run is run}
                for run in runs
            )

        return [
            name
            for name, values in differing.items()
            if name not in self._declared
            and _FOLLOWS.get(_group(name)) not in differing
            and not is_compared_within_a_run(values)
        ]


def is_named_by(setting: str, word: str) -> bool:
    """Tell whether a word of `--vary` is this setting, or a block that holds it."""
    return f"{setting}.".lower().replace("-", "_").startswith(f"{word.strip()}.".lower().replace("-", "_"))


def _group(name: str) -> str:
    return name.partition(".")[0]


def _settings(entry: Entry, changed: set[TaskKey]) -> dict[str, str]:
    """Spell out everything about an entry that could move its score. New fields of an arm are included unasked."""
    arm = entry.arm.model_dump(mode="json", exclude={"name", "factors"})
    model, settings, team = arm.pop("model"), arm.pop("settings"), arm.pop("team")
    judge = settings.pop("judge") or {"name": "exact"}
    contents = [task for task in entry.tasks if task_key(task) in changed]
    is_timed = entry.arm.settings.time == "measured" and not entry.is_scripted
    described = {
        "agent": arm.pop("agent"),
        "model": model.pop("name"),
        "team": team and f"topology {_short_digest(team)}",
        **model,
        **arm,
        **settings,
        "judge": judge.pop("name"),
        **dict(_flattened(judge, "judge.")),
        "versions": entry.run.record.versions,
        "prompt_version": entry.run.record.prompt_version,
        "suite_version": {each.kind: each.version for each in entry.run.record.sources if each.suite_seed is not None},
        "own_apps": entry.run.record.own_apps,
        "files": ", ".join(sorted({source.files for source in entry.run.record.sources if source.files})),
        "concurrency": entry.run.record.concurrency if is_timed else None,
        "tasks": f"{len(entry.tasks)} ({_short_digest(sorted(map(task_key, entry.tasks)))})",
        "scenarios": f"{len(contents)} changed, such as {min(map(task_key, contents))[0]} "
        f"({_short_digest(sorted(task.digest for task in contents))})"
        if contents
        else None,
    }
    return {name: value for name, value in _flattened(described) if not name.endswith("api_key_env")}


def _flattened(settings: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, str]]:
    for name, value in settings.items():
        if isinstance(value, dict):
            yield from _flattened(value, f"{prefix}{name}.")
        elif isinstance(value, float) and value.is_integer():
            yield prefix + name, str(int(value))
        elif value not in (None, ""):
            yield prefix + name, value if isinstance(value, str) else orjson.dumps(value).decode()


def _short_digest(value: Any) -> str:
    return digest(orjson.dumps(value, option=orjson.OPT_SORT_KEYS).decode())[:8]


def _changed_scenarios(entries: Sequence[Entry]) -> set[TaskKey]:
    digests = defaultdict(set)
    for entry in entries:
        for task in entry.tasks:
            digests[task_key(task)].add(task.digest)
    return {key for key, each in digests.items() if len(each) > 1}
