"""The folder that a run writes: its settings, `results.jsonl` and the traces."""

import platform
from dataclasses import asdict
from datetime import UTC, datetime
from importlib import metadata
from itertools import count
from pathlib import Path

import orjson

from are_arena.plan import Plan
from are_arena.rows import Row
from are_core.errors import InputError
from are_core.json_text import dump_json, encodable

RESULTS_FILE = "results.jsonl"
_RECORDED_PACKAGES = ("are-arena", "litellm", "langgraph", "langchain", "autogen-agentchat", "smolagents")


def create_folder(out: Path | None, plan: Plan) -> Path:
    """Make a run's folder and describe the run in it. An earlier run is never overwritten."""
    folder = out or _unused_name()
    try:
        folder.mkdir(parents=True, exist_ok=True)
        if (folder / RESULTS_FILE).exists():
            raise InputError(f"{folder}: already holds a run. Choose another folder.")
        (folder / RESULTS_FILE).touch(exist_ok=False)
        (folder / "run.json").write_bytes(orjson.dumps(encodable(_describe(plan)), option=orjson.OPT_INDENT_2))
    except OSError as error:
        raise InputError(f"{folder}: cannot be used as the run's folder: {error.strerror}.") from None
    return folder


def append_row(folder: Path, row: Row) -> None:
    """Add a finished episode to the results."""
    with (folder / RESULTS_FILE).open("ab") as results:
        results.write(dump_json(row.model_dump()) + b"\n")


def read_rows(folder: Path) -> list[Row]:
    """Read the results back. Every summary starts from these, so that none can disagree with the file."""
    return [Row.model_validate_json(line) for line in (folder / RESULTS_FILE).read_bytes().splitlines()]


def _unused_name() -> Path:
    stamp = datetime.now(UTC).strftime("%Y%m%d-%H%M%S")
    names = (Path("runs", stamp if number == 1 else f"{stamp}-{number}") for number in count(1))
    return next(name for name in names if not name.exists())


def _describe(plan: Plan) -> dict[str, object]:
    return {
        "format": "are-arena-run",
        "version": 1,
        "wall_started_at": datetime.now(UTC).isoformat(timespec="seconds"),
        "versions": {"python": platform.python_version(), **{name: _version(name) for name in _RECORDED_PACKAGES}},
        "experiment": plan.experiment.model_dump(mode="json"),
        "episodes": plan.episode_count,
        "warnings": plan.warnings,
        "scenarios": [asdict(scenario) for scenario in plan.scenarios],
    }


def _version(package: str) -> str | None:
    try:
        return metadata.version(package)
    except metadata.PackageNotFoundError:
        return None
