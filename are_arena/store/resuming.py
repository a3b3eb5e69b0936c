"""Deciding whether a folder holds the run that is being asked for."""

from collections.abc import Iterator, Sequence
from datetime import UTC, datetime
from itertools import count
from pathlib import Path
from typing import Any

from are_arena.store.record import RunRecord
from are_arena.store.rows import Row
from are_arena.store.run_folder import RECORD_FILE, read_record, read_rows
from are_core.base.json_text import json_text
from are_core.base.seeds import digest
from are_core.errors import shorten

_DEFAULT_PARENT = Path("runs")


def default_folder(record: RunRecord) -> Path:
    """Return the latest folder of this plan if it is unfinished, and otherwise a new one."""
    fingerprint = digest(_what_moves_scores(record), *["stops when clear"] * bool(record.stopping))[:8]
    folders = sorted((each.parent for each in _DEFAULT_PARENT.glob(f"*-{fingerprint}/{RECORD_FILE}")), reverse=True)
    latest = next((folder for folder in folders if not any(_edited_files(read_record(folder), record))), None)
    if latest and sum(row.passed is not None for row in read_rows(latest)) < read_record(latest).episode_count:
        return latest
    stamp = datetime.now(UTC).strftime("%Y%m%d-%H%M%S")
    names = (f"{stamp}{f'.{number}' if number else ''}-{fingerprint}" for number in count())
    return next(_DEFAULT_PARENT / name for name in names if not (_DEFAULT_PARENT / name).exists())


def changes(stored: RunRecord, asked: RunRecord) -> list[str]:
    """Say how the run that is asked for differs from a stored one, in all that could move a score."""
    found = [*_edited_files(stored, asked), *_differences([], _what_moves_scores(stored), _what_moves_scores(asked))]
    if bool(stored.stopping) != bool(asked.stopping):
        found.append(f"--stop-when-clear was {'on and is now off' if stored.stopping else 'off and is now on'}")
    for package, was in stored.versions.items():
        now = asked.versions.get(package)
        if package != "python" and was and now and was != now:
            found.append(f"{package} was {was} and is now {now}")
    return found


def resumed(stored: RunRecord, asked: RunRecord, rows: Sequence[Row]) -> RunRecord:
    """Return the record of a run that goes on from these rows, with a warning of each difference that is allowed."""
    versions, notes = stored.prompt_versions, []
    is_unfinished = sum(row.passed is not None for row in rows) < stored.episode_count
    if is_unfinished and not set(asked.prompt_versions) <= set(versions):
        # An episode whose judge failed is judged again, not played again.
        if any(row.passed is not None or row.status == "judge_error" for row in rows):
            versions = list(dict.fromkeys([*versions, *asked.prompt_versions]))
            notes.append(
                f"The run began with prompt version {stored.prompt_version} and was resumed with version "
                f"{asked.prompt_version}, so its agents were not all told the same. For one version, run it anew with "
                "another --out."
            )
        else:
            versions = asked.prompt_versions
    if asked.concurrency != stored.concurrency:
        notes.append(
            f"The run was resumed with {asked.concurrency} episodes in flight, and began with {stored.concurrency}."
        )
    warnings = [*stored.warnings, *(note for note in notes if note not in stored.warnings)]
    return stored.model_copy(update={"prompt_versions": versions, "warnings": warnings})


def _edited_files(stored: RunRecord, asked: RunRecord) -> Iterator[str]:
    """Compared apart from the rest, since a run from a release that did not record files must still resume."""
    recorded = {arm.name: arm.code_files for arm in stored.arms}
    for arm in asked.arms:
        if was := recorded.get(arm.name):
            now = arm.code_files or {}
            for name in was | now:
                if was.get(name) != now.get(name):
                    change = "is new" if name not in was else "has changed" if name in now else "is gone"
                    yield f"{name} of the arm {arm.name} {change}"


def _what_moves_scores(record: RunRecord) -> dict[str, Any]:
    ignored: Any = {"name": True, "factors": True, "code_files": True, "settings": {"retry_seconds"}}
    named = [source for source in record.sources if source.kind != "files" or source.files]
    return {
        "arm": {arm.name: arm.model_dump(mode="json", exclude=ignored) for arm in record.arms},
        "source": {source.name: source.model_dump(exclude={"name"}) for source in named},
        "own app": record.own_apps,
        "scenario": {
            f"{task.scenario_id} ({task.capability})": {"content digest": task.digest, "repeats": task.repeats}
            for task in (*record.tasks, *record.unplayed)
        },
    }


def _differences(steps: list[str], was: Any, now: Any) -> Iterator[str]:
    if isinstance(was, dict) and isinstance(now, dict):
        for key in was | now:
            if key in was and key in now:
                yield from _differences([*steps, key], was[key], now[key])
            else:
                yield f"{_place([*steps, key])} {'is new' if key in now else 'is gone'}"
    elif was != now:
        yield f"{_place(steps)} was {shorten(json_text(was), 40)} and is now {shorten(json_text(now), 40)}"


def _place(steps: list[str]) -> str:
    kind, name, *below = steps
    return f"{'.'.join(below)} of the {kind} {name}" if below else f"the {kind} {name}"
