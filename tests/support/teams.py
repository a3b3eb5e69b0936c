"""Playing single episodes with a team."""

import tempfile
import threading
from functools import partial
from pathlib import Path

from adapters.frameworks import BUILT_IN_TEAMS
from adapters.registry import load_adapter, load_orchestrator
from agent2agent.model_assignment import node_models
from agent2agent.orchestrated import OrchestratedTeam
from agent2agent.presets import Preset
from agent2agent.team import Team
from agent2agent.topology import Topology
from are_arena.providers import Providers
from are_core.episode.episode import Episode
from are_core.episode.settings import EpisodeSettings
from tests.support.episodes import model_spec

MODES = {">": "sync", "~": "async", "=>": "handoff", "?": "review"}


def team(*edges, max_depth=None, board=(), **nodes):
    """Edges are written `a > b`, with an arrow of `MODES` and then any context. The first one starts at the entry."""
    parsed = [dict(zip(("from", "mode", "to", "context"), edge.split(), strict=False)) for edge in edges]
    names = dict.fromkeys(edge[end] for edge in parsed for end in ("from", "to"))
    return Topology.model_validate(
        {
            "entry": parsed[0]["from"],
            "max_depth": max_depth,
            "agents": {name: {"framework": "react"} | nodes.get(name, {}) for name in names},
            "edges": [edge | {"mode": MODES[edge["mode"]]} for edge in parsed],
        }
        | ({"board": list(board)} if board else {})
    )


def by_name(orchestrator, **settings):
    """A framework's own team over the default groups of apps."""
    preset = Preset.model_validate({"preset": "planner_over_executors", "orchestrator": orchestrator} | settings)
    return Topology.model_validate(preset.expand())


def delegate(node, *steps, task="Do it."):
    return {"tool": f"{node}__expert_agent", "args": {"task": task}, "steps": list(steps)}


def hand_off(node, note="Go on."):
    return {"tool": f"{node}__hand_off", "args": {"task": note}}


def refused(write, reason="REFUSE: that is not wanted."):
    return write | {"steps": [{"text": reason}]}


def run_team(scenario, topology, model, adapters=load_adapter, through=lambda provider, _episode: provider, **settings):
    """Play an episode, and check that it leaves no thread behind. `through` wraps each model."""
    threads_before = set(threading.enumerate())
    with tempfile.TemporaryDirectory() as folder:
        models = node_models(topology, model_spec(model, scenario, Path(folder)))
        episode = Episode(scenario, EpisodeSettings(**{"time": "fixed"} | settings), arm="team", repeat=1)
        providers = Providers(episode, topology)
        if name := topology.orchestrator:
            builder = load_orchestrator(name, topology.orchestrator_options)
            player = partial(OrchestratedTeam, episode, topology, models, builder, BUILT_IN_TEAMS[name].coordination)
        else:
            player = partial(Team, episode, topology, models, adapters)
        trace = player(lambda spec: through(providers(spec), episode)).play()
    assert [each.name for each in set(threading.enumerate()) - threads_before if each.name.startswith("agent-")] == []
    return trace


def requests_of(trace, node):
    return [trace.request(call) for call in trace.model_calls if call.node == node]


def tools_of(trace, node):
    call = next(call for call in trace.model_calls if call.node == node)
    return {tool["function"]["name"]: tool["function"]["description"] for tool in trace.toolsets[call.toolset]}
