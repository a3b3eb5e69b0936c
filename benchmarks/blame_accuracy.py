"""Inject one fault at a time into passing runs of a scripted team, and count how often the blame names its agent.

    python benchmarks/blame_accuracy.py --seed 1 --faults 600 [--show]

Exits with 1 unless the node is right for 90% of the faults and wrong for at most 3%.
"""

import argparse
import itertools
import json
import sys
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from random import Random
from typing import Any

from blame_errands import START, Errand, Errands, Job

from adapters.registry import load_adapter
from agent2agent.team import Team
from agent2agent.topology import Topology
from are_core.episode.episode import Episode
from are_core.episode.settings import EpisodeSettings
from are_core.models.provider import Completion, ModelRequest, ModelSpec
from are_core.scenario.loading import Document, load_scenario
from are_core.scenario.scenario import Scenario
from are_core.scripted.dialect import Dialect
from are_core.scripted.script import Entry
from are_core.trace.trace import Trace, Usage

FAULTS_FOR_A_RUN = 5
MAX_CALLS = 6
WAIT = "SystemApp__wait_for_notification"
SAY = "AgentUserInterface__send_message_to_user"
_DITHERING = {
    "Calendar": "Calendar__get_all_tags",
    "Emails": "Emails__list_emails",
    "RentAFlat": "RentAFlat__list_saved_apartments",
    "Shopping": "Shopping__list_cart",
}


@dataclass(frozen=True)
class Fault:
    """`kind` says what goes wrong in the first errand, and `node` makes it go wrong."""

    kind: str
    node: str
    cause: str


class Play:
    """The steps of every agent for some errands. From a fault on, all of them pass on the wrong value faithfully."""

    def __init__(self, errands: list[Errand], leads: list[str], fault: Fault | None, random: Random) -> None:
        self._leads, self._fault = leads, fault
        self._errand, self._value = errands[0], errands[0].right
        first = self._errand_steps()
        self._fault, self._errand, self._value = None, errands[1], errands[1].right
        second = self._errand_steps()
        ordered = first + second if errands[0].delay or random.random() < 0.5 else second + first
        self.steps = [*ordered, Entry(tool=SAY, args={"content": "Done."})]

    def _errand_steps(self) -> list[Entry]:
        errand, steps = self._errand, []
        if errand.lookup:
            steps += self._pass_on(errand.lookup, "planner", self._leads)
        if errand.delay:
            steps.append(Entry(tool=WAIT, args={"until": errand.delay}))
        return steps + self._pass_on(errand.write, "planner", self._leads)

    def _pass_on(self, job: Job, node: str, leads: list[str]) -> list[Entry]:
        is_write = job is self._errand.write
        if is_write and self._strikes("no task", node):
            return []
        callee = leads[0] if leads else job.tool.partition("__")[0]
        task = job.task(self._value_after("wrong task" if is_write else "wrong question", node))
        below = self._pass_on(job, callee, leads[1:]) if leads else self._carry_out(job, callee)
        if below and below[-1].steps and "unavailable" in (below[-1].steps[-1][0].text or ""):
            below.append(Entry(text="It could not be done: the app was unavailable."))
        elif not below or below[-1].text is None:
            below.append(Entry(text=job.answer(self._value if is_write else self._value_after("wrong answer", callee))))
        entry = Entry(tool=f"{callee}__expert_agent", args={"task": task}, steps=[[each] for each in below])
        if is_write and self._strikes("late task", node):
            entry.latency = 60
        return [entry] * (2 if is_write and self._strikes("task given twice", node) else 1)

    def _carry_out(self, job: Job, node: str) -> list[Entry]:
        is_write = job is self._errand.write
        value = self._value_after("wrong write" if is_write else "wrong search", node)
        call = Entry(tool=job.tool, args=job.arguments(value))
        if not is_write:
            return [call]
        if self._strikes("no write", node):
            return []
        if self._strikes("no retry", node):
            return [call, Entry(text="The app was unavailable, so I stopped.")]
        if self._strikes("out of calls", node):
            return [*[Entry(tool=_DITHERING[node])] * MAX_CALLS, call]
        if self._strikes("late write", node):
            call.latency = 60
        return [call] * (2 if self._strikes("write made twice", node) else 1)

    def _strikes(self, kind: str, node: str) -> bool:
        return self._fault is not None and (self._fault.kind, self._fault.node) == (kind, node)

    def _value_after(self, kind: str, node: str) -> Any:
        if self._strikes(kind, node):
            self._value = self._errand.wrong
        return self._value


def possible_faults(errand: Errand, leads: list[str]) -> Iterator[Fault]:
    writer = errand.write.tool.partition("__")[0]
    for caller in ("planner", *leads):
        yield Fault("wrong task", caller, "asked_wrongly")
        yield Fault("no task", caller, "never_asked")
        yield from [Fault("wrong question", caller, "asked_wrongly")] if errand.lookup else []
        yield from [Fault("late task", caller, "asked_too_late")] if errand.delay else []
    if errand.lookup:
        reader = errand.lookup.tool.partition("__")[0]
        yield from (Fault("wrong answer", node, "misreported_fact") for node in (reader, *leads))
        yield from [Fault("wrong search", reader, "misreported_fact")] if reader == "Contacts" else []
    if writer != "RentAFlat":
        yield Fault("task given twice", "planner", "asked_wrongly")
        yield Fault("write made twice", writer, "carried_out_wrongly")
    yield from [Fault("late write", writer, "carried_out_wrongly")] if errand.delay else []
    yield Fault("wrong write", writer, "carried_out_wrongly")
    yield Fault("no write", writer, "falsely_reported_done")
    yield Fault("no retry", writer, "gave_up_after_fault")
    yield Fault("out of calls", writer, "stopped_at_limit")


class Actors:
    """The model of every node. It plays each task's steps, and waits for answers that come as notifications."""

    spec = ModelSpec(name="script:errands")

    def __init__(self, episode: Episode, steps: list[Entry]) -> None:
        self._episode = episode
        self._steps: dict[int | None, Iterator[Entry]] = {None: iter(steps)}
        self._given: dict[int | None, Entry] = {}

    def complete(self, request: ModelRequest) -> Completion:
        trace, task = self._episode.trace, request.delegation
        if task is not None and task not in self._steps:
            self._steps[task] = (step[0] for step in self._given[trace.delegations[task].parent].steps)
        if any(each.parent == task and each.end_time is None for each in trace.delegations):
            entry = Entry(tool=WAIT, args={"timeout": 600})
        else:
            entry = self._given[task] = next(self._steps[task], Entry(text=""))
        if due := (entry.args or {}).get("until"):
            entry = Entry(tool=WAIT, args={"timeout": int(trace.start_time + due - self._episode.world.now) - 3})
        message = Dialect().write([entry], request, len(trace.model_calls))
        return Completion(message, Usage(), entry.latency or 1.0)


def scenario_of(world: Errands, errands: list[Errand]) -> Scenario:
    def event(kind: str, name: str, tool: str, arguments: dict[str, Any], after: list[str], delay: int) -> Any:
        app, function = tool.split("__")
        args = [
            {
                "name": key,
                "value": each if isinstance(each, str) else json.dumps(each),
                "value_type": type(each).__name__,
            }
            for key, each in arguments.items()
        ]
        action = {"app": app, "function": function, "args": args}
        return {
            "event_type": kind,
            "event_id": name,
            "dependencies": after,
            "event_relative_time": delay,
            "action": action,
        }

    request = {"content": " Also: ".join(each.request for each in errands)}
    events = [event("USER", "ask", "AgentUserInterface__send_message_to_agent", request, [], 0)]
    for number, each in enumerate(errands):
        events.append(
            event("AGENT", f"w{number}", each.write.tool, each.write.arguments(each.right), ["ask"], each.delay)
        )
    definition = {"scenario_id": "errands", "start_time": START.timestamp()}
    stored = {"version": "are_simulation_v1", "metadata": {"definition": definition}, "apps": world.apps()}
    return load_scenario(Document("errands.json", json.dumps(stored | {"events": events}).encode()))


def topology_of(leads: list[str], mode: str) -> Topology:
    callers, apps = ["planner", *leads], ("Contacts", *_DITHERING)
    agents = {name: {"framework": "react"} for name in callers}
    agents |= {app: {"framework": "react", "apps": [app], "max_calls": MAX_CALLS} for app in apps}
    pairs = [*itertools.pairwise(callers), *((callers[-1], app) for app in apps)]
    edges = [{"from": caller, "to": callee, "mode": mode} for caller, callee in pairs]
    return Topology.model_validate({"entry": "planner", "agents": agents, "edges": edges})


def play(scenario: Scenario, topology: Topology, steps: list[Entry], failing_tool: str | None = None) -> Trace:
    episode = Episode(scenario, EpisodeSettings(), arm="team", repeat=1)
    episode.noise.fails_next = lambda tool: tool.name == failing_tool
    actors = Actors(episode, steps)
    return Team(episode, topology, dict.fromkeys(topology.agents, actors.spec), load_adapter, lambda _: actors).play()


def injected(seed: int) -> Iterator[tuple[Fault, Trace]]:
    """Yield faults, each with the failed episode that it made of a passing one."""
    for run in itertools.count():
        random = Random(f"{seed} {run}")
        world = Errands(random)
        errands, leads = world.draw(), random.choice([[], [], ["lead"]])
        scenario, topology = scenario_of(world, errands), topology_of(leads, random.choice(["sync", "sync", "async"]))
        faults = random.sample(list(possible_faults(errands[0], leads)), FAULTS_FOR_A_RUN)
        sound = play(scenario, topology, Play(errands, leads, None, random).steps)
        assert sound.status == "passed", (run, sound.stop_detail, sound.verdict)
        for fault in faults:
            failing_tool = errands[0].write.tool if fault.kind == "no retry" else None
            trace = play(scenario, topology, Play(errands, leads, fault, random).steps, failing_tool)
            assert trace.status == "failed", (run, fault, trace.stop_detail)
            yield fault, trace


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--faults", type=int, default=600)
    parser.add_argument("--show", action="store_true", help="Print each fault whose node or cause was missed.")
    options = parser.parse_args()
    counts: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for fault, trace in itertools.islice(injected(options.seed), options.faults):
        blame = trace.blame
        outcome = "right" if blame.node == fault.node else "wrong" if blame.node else "no node"
        has_cause = outcome == "right" and blame.cause == fault.cause
        for kind in (fault.kind, "all"):
            counts[kind].update(["faults", outcome, *(["cause too"] if has_cause else [])])
        if options.show and not has_cause:
            texts = [trace.events[0].arguments["content"], *(f"{d.task} -> {d.answer}" for d in trace.delegations)]
            print(f"{outcome.upper()}: {fault.kind} by {fault.node}. {blame.message}", *texts, sep="\n    ")
    columns = ("faults", "right", "cause too", "no node", "wrong")
    print(f"{'':18}", *(f"{each:>10}" for each in columns))
    for kind in sorted(counts, key=lambda kind: (kind == "all", kind)):
        print(f"{kind:18}", *(f"{counts[kind][each]:>10}" for each in columns))
    right, wrong = (counts["all"][each] / options.faults for each in ("right", "wrong"))
    print(f"On injected faults, the node is right in {right:.1%} and wrong in {wrong:.1%}.")
    return 0 if right >= 0.9 and wrong <= 0.03 else 1


if __name__ == "__main__":
    sys.exit(main())
