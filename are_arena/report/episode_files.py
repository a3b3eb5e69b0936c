"""An episode as the viewer loads it. A page under `file://` cannot fetch, so its data comes as scripts."""

import hashlib
from contextlib import suppress
from functools import lru_cache
from pathlib import Path

import orjson

from are_arena.report.earlier_releases import explained_anew
from are_arena.report.expectations import Expectations, set_beside_oracle
from are_arena.report.remarks import episode_remarks, request_remarks
from are_arena.report.requests import requests_behind
from are_arena.store.files import write_whole
from are_arena.store.rows import Row
from are_arena.store.run import Run, was_given_up
from are_core.base.json_text import dump_json
from are_core.base.redaction import redact
from are_core.base.seeds import Seed, digest
from are_core.errors import InfraError, InputError
from are_core.scenario.loading import load_scenario
from are_core.trace.chain import blame_chain
from are_core.trace.trace import Trace
from are_core.verifier.reference import Reference

REPORT_FOLDER = "report"
DATA_FOLDER = "data"
_NAME_LENGTH = 16
_VERSION = 3
"""Of an episode's script. `are report` makes those of another version again."""


def episode_files(trace: Trace, trace_path: str, reference: Reference | None) -> dict[str, bytes]:
    """Return the viewer's files for an episode, by their paths in the run's folder. Write them after the trace."""
    files = _scripts(trace, trace_path, _beside(trace, reference) if reference else "")
    return {f"{REPORT_FOLDER}/{DATA_FOLDER}/{name}": content for name, content in files.items()}


def episode_key(trace_path: str) -> str:
    """Name an episode in links and files. The name outlasts a resumed run."""
    return digest(trace_path)[:_NAME_LENGTH]


def data_script(payload: object) -> bytes:
    """Wrap JSON as a script. It is parsed from a string, since a literal would give `__proto__` a meaning."""
    return b"deliver(JSON.parse(%b));\n" % orjson.dumps(dump_json(payload).decode())


def complete_episodes(run: Run, data_folder: Path) -> None:
    """Make the files of the episodes that have none, or whose trace is newer. One trace is in memory at a time."""
    oracles = Oracles(run)
    stale = [row for row in run.rows if _is_stale(data_folder / _episode_name(row.trace), run.folder / row.trace)]
    for row in sorted(stale, key=lambda row: (row.scenario_id, row.repeat)):
        try:
            trace = run.trace(row)
        except InputError as error:
            _store(data_folder, {_episode_name(row.trace): data_script({"version": _VERSION, "problem": str(error)})})
        else:
            trace = oracles.explained(row, trace)
            _store(data_folder, _scripts(trace, row.trace, oracles.beside(row, trace)))


class Oracles:
    """Plays the oracles of a finished run again. The latest is kept, for the other arms of its scenario."""

    def __init__(self, run: Run) -> None:
        self._run = run
        self._digest: str | None = None

    def explained(self, row: Row, trace: Trace) -> Trace:
        """Return the trace, with today's explanation of its failure if an earlier release made it."""
        if (trace.verdict or trace.status == "agent_error") and trace.matched_share is None:
            # An own app's checks run here, and the stored explanation is better than none.
            with suppress(Exception):
                return explained_anew(trace, self._reference_of(row, trace))
        return trace

    def beside(self, row: Row, trace: Trace) -> Expectations | str:
        """Return the oracle's actions beside the trace, or a sentence on why they cannot be had."""
        if row.scoring != "oracle":
            return ""
        try:
            return _beside(trace, self._reference_of(row, trace))
        except (InputError, InfraError) as error:
            return "" if was_given_up(row) else str(error)

    def _reference_of(self, row: Row, trace: Trace) -> Reference:
        if self._run.task(row).digest != self._digest:
            scenario = load_scenario(self._run.document(row))
            self._reference = lru_cache(maxsize=1)(lambda seed: Reference(scenario, seed))
            self._digest = self._run.task(row).digest
        return self._reference(Seed(trace.seed, trace.scenario_id, trace.repeat))


def _beside(trace: Trace, reference: Reference) -> Expectations | str:
    try:
        return set_beside_oracle(trace, reference)
    except Exception as error:  # noqa: BLE001 - this runs an own app's checks, and a view must never cost an episode
        return redact(f"{type(error).__name__}: {error}")


def _scripts(trace: Trace, trace_path: str, oracle: Expectations | str) -> dict[str, bytes]:
    """Tool schemas are most of a short trace, so episodes share them."""
    toolsets = [data_script(toolset) for toolset in trace.toolsets]
    names = [f"tools/{hashlib.sha256(script).hexdigest()[:_NAME_LENGTH]}.js" for script in toolsets]
    payload = {
        "version": _VERSION,
        "trace": orjson.Fragment(trace.model_copy(update={"toolsets": []}).to_json()),
        "toolsets": names,
        "oracle": None if isinstance(oracle, str) else oracle,
        "oracle_problem": oracle if isinstance(oracle, str) else None,
        "requests": list(requests_behind(trace).items()),
        "chain": blame_chain(trace),
        "remarks": list(episode_remarks(trace)),
        "request_remarks": [
            (call.sequence, *each) for call in trace.model_calls for each in request_remarks(trace, call)
        ],
    }
    return dict(zip(names, toolsets, strict=True)) | {_episode_name(trace_path): data_script(payload)}


def _store(folder: Path, files: dict[str, bytes]) -> None:
    for name, content in files.items():
        path = folder / name
        if path.parent.name != "tools" or not path.exists():
            write_whole(path, content)


def _episode_name(trace_path: str) -> str:
    return f"episodes/{episode_key(trace_path)}.js"


def _is_stale(script: Path, trace: Path) -> bool:
    if not script.exists() or (trace.exists() and script.stat().st_mtime_ns < trace.stat().st_mtime_ns):
        return True
    current = data_script({"version": _VERSION}).partition(b"}")[0] + b","
    with script.open("rb") as file:
        opening = file.read(len(current))
    return opening.startswith(b"deliver(") and opening != current
