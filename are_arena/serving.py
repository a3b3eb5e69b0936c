"""Serving one scenario to a client that the user starts."""

import itertools
import os
import signal
import threading
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from adapters.external.mcp_client_agent import McpClientAgent
from are_arena.execution.runner import run_plan
from are_arena.planning.axes import AgentEntry, ModelEntry
from are_arena.planning.env_file import EnvVariables
from are_arena.planning.experiment import Experiment, judge_warnings
from are_arena.planning.plan import Plan
from are_arena.planning.run_settings import canonical_keys, from_flags
from are_arena.planning.sources import Source, open_source
from are_arena.store.run import Run
from are_arena.store.run_folder import RECORD_FILE
from are_core.episode.episode import Episode
from are_core.episode.play import set_up_alone
from are_core.errors import InputError, suggest
from are_core.scenario.loading import Document, load_scenario

_ARM = "serve"


@dataclass(frozen=True)
class _Chosen:
    document: Document

    def to_document(self) -> Document:
        return self.document


class Service:
    """One episode that waits for its client. Raises `InputError` if it cannot be played.

    Nothing runs and no folder is made until the client's first call: desktop clients start their servers long before
    they use them, and often only to list the tools.

    Args:
        given: The settings of `evaluate`, with at most one model.

    Attributes:
        was_stopped: Whether a signal, such as Ctrl-C, has asked for the end.
    """

    def __init__(self, source: str, scenario_id: str | None, given: Mapping[str, Any]) -> None:
        variables = EnvVariables(Path())
        with variables.applied():
            self._set_up(source, scenario_id, given, variables)

    def _set_up(self, source: str, scenario_id: str | None, given: Mapping[str, Any], variables: EnvVariables) -> None:
        settings = from_flags(canonical_keys(given) | {"sources": [source], "repeats": 1})
        _require_writable(settings.out or Path("runs"))
        self.has_model = bool(settings.model)
        unused = {} if self.has_model else {"model": [ModelEntry(model="idle")]}
        if any(len(models) > 1 for models in settings.model_for.values()):
            raise InputError("--model-for: one episode has one model for each name. Give each name once.")
        # The run's own `model_for` passes over a stock agent, which stands in for the client here.
        stand_in = {"agent": [AgentEntry(agent="react", model_for=settings.model_for)], "model_for": {}}
        whole = Experiment.from_settings(settings.model_copy(update={**unused, **stand_in}))
        (arm,), (opened,) = whole.arms, whole.sources
        document = _choose(opened, scenario_id)

        # The tools and the briefing depend on the settings and the seed alone, so these are the episode's.
        _, tools, briefing = set_up_alone(Episode(load_scenario(document), arm.settings, arm=_ARM, repeat=1))
        client = McpClientAgent([each.tool for each in tools], briefing)
        arm = arm.model_copy(update={"name": _ARM, "agent": _ARM, "factors": {"agent": _ARM}, "adapter": client})
        chosen = replace(open_source(_Chosen(document)), record=opened.record)
        self.queue = client.queue
        self.intercepts = arm.settings.intercept
        self.was_stopped = False
        self._plan = Plan(Experiment(settings, [chosen], [arm]), variables)
        self._plan.warnings += judge_warnings(whole)

    def play(self, command: str) -> Run | None:
        """Wait for the client, and play the episode. Returns None if it left without a call."""
        with _signals_calling(self._stop):
            try:
                if not self.queue.wait_for_request():
                    return None
                asked = self._plan.experiment
                settings = asked.settings.model_copy(update={"out": _new_folder(asked.settings.out)})
                self._plan.experiment = replace(asked, settings=settings)
                return run_plan(self._plan, shows_progress=False, command=command)
            finally:
                self.queue.close()

    def _stop(self) -> None:
        self.was_stopped = True
        self.queue.close()


def _choose(source: Source, scenario_id: str | None) -> Document:
    name = source.record.name
    by_id = ((load_scenario(document).id, document) for document in source.documents())
    if scenario_id is None:
        first = list(itertools.islice(by_id, 2))
        if len(first) == 1:
            return first[0][1]
        advice = f"several scenarios. Name one, as in: are serve {name} {first[0][0]}" if first else "no scenario."
        raise InputError(f"{name} holds {advice}")
    others = []
    for each_id, document in by_id:
        if each_id.lower() == scenario_id.strip().lower():
            return document
        others.append(each_id)
    raise InputError(f"{name} has no scenario {scenario_id!r}.{suggest(scenario_id, others)} `are list` gives the ids.")


def _require_writable(folder: Path) -> None:
    """Now, and not once the client has begun: desktop clients start their servers in any folder."""
    nearest = next(each for each in (folder.absolute(), *folder.absolute().parents) if each.exists())
    if not (nearest.is_dir() and os.access(nearest, os.W_OK)):
        raise InputError(f"{folder}: cannot be written, since {nearest} is no writable folder. Pass another --out.")


def _new_folder(out: Path | None) -> Path | None:
    """A client's configuration starts the same command for every session, and each needs a folder of its own."""
    if out is None:
        return None
    numbered = (Path(f"{out.resolve()}-{number}") for number in itertools.count(2))
    return next(each for each in itertools.chain([out], numbered) if not (each / RECORD_FILE).exists())


@contextmanager
def _signals_calling(leave: Callable[[], None]) -> Iterator[None]:
    """Take Ctrl-C, or a client ending its server, for the client's leaving."""

    def handle(_number: int, _frame: object) -> None:
        # Not in the handler itself, which may have interrupted a wait on the same lock.
        threading.Thread(target=leave).start()

    before = {number: signal.signal(number, handle) for number in (signal.SIGINT, signal.SIGTERM)}
    try:
        yield
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)
