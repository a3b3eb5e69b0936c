"""A scripted model finding its way through a framework's own team, whose graph it knows."""

import itertools
from collections import defaultdict, deque
from collections.abc import Iterator

from agent2agent.orchestrated import orchestrated_roster, routes_of
from agent2agent.topology import Topology
from are_core.base.graphs import nx
from are_core.episode.episode import Episode
from are_core.episode.team_plan import MANAGER_NODE, Coordination
from are_core.models.provider import ModelRequest, ScriptEnded
from are_core.scripted.dialect import Dialect
from are_core.scripted.script import Entry, Step

_DONE = Entry(text="Done.")


class OrchestratedRouter:
    """Holds each call back until a member that has its tool asks, and meanwhile takes the shortest way there.

    Every transfer, report, choice of speaker and ledger on that way is a model call, charged like any other.
    """

    def __init__(self, steps: Iterator[Step], episode: Episode, topology: Topology, coordination: Coordination) -> None:
        self._steps = steps
        self._episode = episode
        self._roster = orchestrated_roster(episode, topology, coordination)
        self._routes = routes_of(topology, coordination)
        self._entry = topology.entry
        self._answers_user = MANAGER_NODE if coordination == "led_chat" else topology.entry
        self._held: Step = []
        self._assigned: defaultdict[str, deque[list[Step]]] = defaultdict(deque)
        self._scripted_tasks: dict[int, Iterator[Step] | None] = {}

    def next_step(self, request: ModelRequest, dialect: Dialect) -> Step:
        """Return what to answer a request with. Raises `ScriptEnded`."""
        own_steps = self._steps_of_task(request.delegation)
        step = next(own_steps, [_DONE]) if own_steps else self._routed(request, dialect)
        for entry in step:
            for argument in (entry.args or {}).values() if entry.steps else ():
                self._assigned[str(argument)].append(entry.steps)
        return step

    def _steps_of_task(self, task: int | None) -> Iterator[Step] | None:
        """Return the steps that a script wrote for a delegation, if it did."""
        if task is not None and task not in self._scripted_tasks:
            assigned = self._assigned[self._episode.trace.delegations[task].task]
            self._scripted_tasks[task] = iter(assigned.popleft()) if assigned else None
        return None if task is None else self._scripted_tasks[task]

    def _routed(self, request: ModelRequest, dialect: Dialect) -> Step:
        step = self._held = self._held or next(self._steps, [])
        if not step:
            raise ScriptEnded
        first = next((each for each in step if each.tool), None)
        if first and self._answers_user == MANAGER_NODE and self._speaks_to_user(first):
            text = Entry(text=str((first.args or {}).get("content", "")), latency=first.latency)
            step, first = [text], None
        if first is None:
            if request.node == self._answers_user and dialect.takes_answer(request):
                self._held = []
                return dialect.answer_to_caller(step, request)
            return [self._towards([self._answers_user], "The user can be answered now.", request, dialect)]
        if not self._can_call(first, request, dialect):
            owners = self._roster.owners(str(first.tool)) or [self._entry]
            return [self._towards(owners, f"The next step needs {first.tool}.", request, dialect)]
        played = list(itertools.takewhile(lambda each: self._can_call(each, request, dialect), step))
        self._held = step[len(played) :]
        return played

    def _can_call(self, entry: Entry, request: ModelRequest, dialect: Dialect) -> bool:
        """Any member with tools may call one that no node has: it is the framework's own, or a mistake."""
        if entry.tool is None or not self._roster.owners(entry.tool):
            return bool(request.tools)
        return dialect.offers(request, self._episode.noise.tool_names.get(entry.tool, entry.tool))

    def _towards(self, targets: list[str], task: str, request: ModelRequest, dialect: Dialect) -> Entry:
        """Pass work on towards the nearest target. A member from which none can be reached reports back."""
        paths = nx.single_source_shortest_path(self._routes, request.node) if request.node in self._routes else {}
        path = min((paths[each] for each in targets if each in paths), key=len, default=None)
        if path is None:
            return _DONE
        if path == [MANAGER_NODE]:
            return dialect.wrap_up(request) or Entry(text=task)
        ways = dialect.handoffs(request, task)
        wanted = [each for each in ways if each.target.lower() == path[:2][-1].lower()]
        # A group chat does not let a member speak twice in a row, so another has to speak in between.
        return next((each.reply for each in wanted or ways), Entry(text=task))

    def _speaks_to_user(self, entry: Entry) -> bool:
        tool = self._episode.scenario.tools.get(entry.tool or "")
        return tool is not None and tool.speaks_to_user
