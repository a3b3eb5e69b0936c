"""Playing every probe with every arm, and putting the profile together."""

from collections.abc import Callable, Sequence
from contextlib import closing

from are_arena.arms import Arm
from are_arena.comparison.requests import requests_digest
from are_arena.execution.backends import Backend, BackendLost, ThisProcess
from are_arena.profile.faults import reaction_to
from are_arena.profile.playing import play
from are_arena.profile.probes import FAULTS, LONG, SOLUTION
from are_arena.profile.result import ArmProfile, Profile
from are_arena.profile.schemas import schemas_of
from are_arena.profile.sizes import long_episode_of, solution_of
from are_core.models.provider import ModelSpec
from are_core.trace.trace import Trace

_REFERENCE = Arm(name="react", agent="react", model=ModelSpec(name="oracle"))


class _Unmeasurable(Exception):
    """An arm sent no request."""


def measure(arms: Sequence[Arm], on_start: Callable[[str], None] = lambda _name: None) -> Profile:
    """Profile `react`, and each agent of these arms once, whatever models and conditions it is crossed with."""
    named = {_REFERENCE.name: _REFERENCE}
    for arm in arms:
        name = arm.factors.get("agent", arm.name) + (f"@a2a={arm.experts.a2a:g}" if arm.experts else "")
        is_other_react = name == _REFERENCE.name and (arm.agent != name or arm.instructions)
        named.setdefault(f"{name} (yours)" if is_other_react else name, arm)
    profiles, unmeasured = [], {}
    first_senders: dict[tuple[str, ...], str] = {}
    with closing(ThisProcess()) as backend:
        reference = play(_REFERENCE, SOLUTION, backend.run)
        for name, arm in named.items():
            on_start(name)
            try:
                solution, long, *faults = traces = _play_all(arm, backend)
            except (_Unmeasurable, BackendLost) as reason:
                unmeasured[name] = str(reason)
                continue
            first = first_senders.setdefault(tuple(map(requests_digest, traces)), name)
            profiles.append(
                ArmProfile(
                    name=name,
                    same_as=None if first == name else first,
                    solution=solution_of(solution, reference),
                    long_episode=long_episode_of(long),
                    schemas=schemas_of(traces, reference),
                    faults={fault: reaction_to(fault, trace) for fault, trace in zip(FAULTS, faults, strict=True)},
                )
            )
    return Profile(arms=profiles, unmeasured=unmeasured)


def _play_all(arm: Arm, backend: Backend) -> list[Trace]:
    solution = play(arm, SOLUTION, backend.run)
    # An agent with a model of its own may be paying for each episode, so it plays no more.
    if solution.status != "agent_error" and solution.unmetered:
        raise _Unmeasurable("It acted without the model that it is given, so its requests cannot be seen.")
    if not solution.model_calls:
        raise _Unmeasurable(solution.stop_detail or "It made no model call.")
    return [solution, *(play(arm, probe, backend.run) for probe in (LONG, *FAULTS.values()))]
