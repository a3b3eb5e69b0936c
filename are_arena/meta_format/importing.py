"""Turning Meta ARE's output into a run folder that has its verdicts."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from pathlib import Path

from are_arena.arms import Arm
from are_arena.meta_format.reading import PeerTrace
from are_arena.planning.sources import SourceOptions, open_source
from are_arena.store.record import RunRecord, SourceRecord, Task, installed_versions
from are_arena.store.rows import EpisodeResult, row_from
from are_arena.store.run import Run, open_run
from are_arena.store.run_writer import RunWriter
from are_arena.store.scenario_store import ScenarioStore
from are_core.base.user_files import parse_json, read_json_lines
from are_core.errors import InputError
from are_core.models.provider import ModelSpec
from are_core.scenario.loading import Document, load_scenario
from are_core.scenario.sources import documents_at

_STATUSES = {True: "passed", False: "failed", None: "judge_error"}


@dataclass(frozen=True)
class _Entry:
    """What the plan needs to know of a trace, so that the files need not stay in memory."""

    origin: str
    scenario_id: str
    condition: str | None
    player: tuple[str, str]
    run_number: int


class _Scenarios:
    """The traces' scenarios by id, kept in the folder. Those that the user gives replace those in the traces."""

    def __init__(self, folder: Path, options: SourceOptions) -> None:
        self._store = ScenarioStore(folder)
        self._options = options
        self._graphs: dict[str, str] = {}
        self._given: set[str] = set()
        self.tasks: dict[str, Task] = {}

    def give(self, document: Document) -> None:
        self._given.add(self._keep(document))

    def take_from(self, trace: PeerTrace) -> None:
        scenario_id = trace.definition.scenario_id
        if scenario_id in self._given:
            return
        document = trace.document()
        if document is None:
            hub = trace.definition.hf_metadata
            where = f"It came from {hub.get('dataset')}. " if hub else ""
            raise InputError(
                f"{trace.origin}: does not hold its scenario, {scenario_id!r}. {where}"
                "Pass a source that has it, such as --scenarios gaia2:full or --scenarios FOLDER."
            )
        if scenario_id not in self.tasks:
            self._keep(replace(document, own_apps=self._options.own_apps))
        if self._graphs.setdefault(scenario_id, trace.graph_digest) != trace.graph_digest:
            raise InputError(
                f"{trace.origin}: the events of {scenario_id!r} differ from those in {self.tasks[scenario_id].origin}. "
                "Judge the two apart, or say which scenario is meant with --scenarios SOURCE."
            )

    def document(self, scenario_id: str) -> Document:
        task = self.tasks[scenario_id]
        return Document(task.origin, self._store.read(task.digest), own_apps=self._options.own_apps)

    def _keep(self, document: Document) -> str:
        scenario = load_scenario(document)
        self._store.keep(document)
        self.tasks[scenario.id] = Task(
            scenario_id=scenario.id,
            capability=scenario.capability,
            cluster=scenario.cluster,
            origin=scenario.origin,
            digest=scenario.digest,
            repeats={},
        )
        return scenario.id


def import_traces(path: Path, sources: Sequence[str], options: SourceOptions, folder: Path) -> Run:
    """Read a trace file or an output folder into a new run folder. Raises `InputError`.

    Args:
        sources: Where to find scenarios, which traces from the Hub leave out.
    """
    scenarios = _Scenarios(folder, options)
    for source in sources:
        for document in open_source(source, options).documents():
            scenarios.give(document)
    entries = []
    skipped: dict[Path, str] = {}
    for trace in _traces_at(path, skipped):
        scenarios.take_from(trace)
        definition = trace.definition
        entries.append(
            _Entry(trace.origin, definition.scenario_id, trace.condition, trace.player, definition.run_number or 1)
        )
    if not entries:
        cause = f" {next(iter(skipped.values()))}" if skipped else ""
        raise InputError(f"{path}: holds neither a run (run.json) nor full traces of Meta ARE (hf/*.json).{cause}")

    arms = _arms(entries)
    tasks: dict[tuple[str, str | None], Task] = {}
    repeats: dict[str, int] = {}
    for entry in sorted(entries, key=lambda each: each.run_number):
        base = scenarios.tasks[entry.scenario_id]
        fresh = {"capability": entry.condition or base.capability, "repeats": {arm.name: 0 for arm in arms.values()}}
        task = tasks.setdefault((entry.scenario_id, entry.condition), base.model_copy(update=fresh))
        task.repeats[arms[entry.player].name] += 1
        repeats[entry.origin] = task.repeats[arms[entry.player].name]
    record = RunRecord(
        wall_started_at=datetime.now(UTC).isoformat(timespec="seconds"),
        versions=installed_versions(),
        prompt_versions=[],
        sources=[SourceRecord(name=str(path))],
        arms=list(arms.values()),
        concurrency=1,
        warnings=[
            *(f"A file is skipped, which may flatter the score. {problem}" for problem in skipped.values()),
            *_missing_traces(path, entries),
        ],
        tasks=list(tasks.values()),
    )
    with RunWriter(folder, record) as writer:
        for trace in _traces_at(path, skipped):
            task = tasks[trace.definition.scenario_id, trace.condition]
            writer.add(_played(trace, scenarios.document(task.scenario_id), task, arms[trace.player], repeats))
    return open_run(folder)


def _traces_at(path: Path, skipped: dict[Path, str]) -> Iterator[PeerTrace]:
    """Yield the full traces. A folder's file that cannot be read, as after a kill, goes into `skipped` with why."""
    if not path.is_dir():
        yield from _traces_in(path)
        return
    for file in sorted(path.rglob("[!.]*.json")):
        if file.is_file() and file.parent.name != "lite":
            try:
                for trace in _traces_in(file):
                    if isinstance(trace.parsed, dict) and "completed_events" in trace.parsed:
                        trace.validate()
                        yield trace
            except InputError as error:
                skipped[file] = str(error)


def _traces_in(file: Path) -> Iterator[PeerTrace]:
    return (PeerTrace(each.origin, parse_json(each.content, each.origin)) for each in documents_at(file))


def _arms(entries: Iterable[_Entry]) -> dict[tuple[str, str], Arm]:
    players = dict.fromkeys(entry.player for entry in entries)
    models_of = Counter(agent for agent, _model in players)
    return {
        (agent, model): Arm(
            name=agent if models_of[agent] == 1 else f"{agent}@{model}",
            agent=agent,
            model=ModelSpec(name=model),
            factors={"agent": agent, "model": model},
        )
        for agent, model in players
    }


def _played(peer: PeerTrace, document: Document, task: Task, arm: Arm, repeats: dict[str, int]) -> EpisodeResult:
    trace = peer.to_trace(load_scenario(document), arm.settings, arm.name, repeats[peer.origin])
    trace = trace.model_copy(
        update={"capability": task.capability, "status": _STATUSES[peer.passed], "scripted": arm.model.is_scripted}
    )
    # Its log has no model calls, and counts the apps' inner calls among the agent's.
    row = row_from(trace, arm, task.cluster)
    return EpisodeResult.of(trace, row.without_measurements().model_copy(update={"sim_seconds": row.sim_seconds}))


def _missing_traces(path: Path, entries: Sequence[_Entry]) -> Iterator[str]:
    listed = sum(1 for file in path.rglob("output.jsonl") for _row in read_json_lines(file)) if path.is_dir() else 0
    if listed > len(entries):
        yield (
            f"output.jsonl lists {listed} episodes, but only {len(entries)} have a full trace. "
            "The others are left out, which may flatter the score."
        )
