"""Crossing agents, models and conditions into arms."""

import itertools
import math
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, cast

from adapters.frameworks import BUILT_IN_TEAMS
from adapters.json_agents import is_agent_file
from adapters.registry import agent_digest, load_orchestrator
from agent2agent.loading import TOPOLOGY_SUFFIXES, LoadedTopology, from_settings, load_topology
from agent2agent.topology import NO_ORCHESTRATOR, Topology
from are_arena.arms import Arm, check_orchestrator
from are_arena.planning.agent_code import code_fields
from are_arena.planning.axes import AgentEntry, ModelEntry
from are_arena.planning.budget import within_budget
from are_arena.planning.run_settings import RunSettings
from are_arena.planning.variants import NEEDS_A_RATIO, Variant, Variants
from are_core.base.agent_names import agent_label, is_a2a, is_command, is_external, is_named
from are_core.base.config_files import Origin
from are_core.base.graphs import is_graph, nx
from are_core.base.seeds import digest
from are_core.episode.settings import EpisodeSettings
from are_core.errors import InputError, suggest, unknown
from are_core.models.provider import ModelSpec
from are_core.real_apps.permissions import Permissions
from are_core.scripted.script import script_of

MAX_ARMS = 1000


@dataclass(frozen=True)
class _Contestant:
    """An agent, or a team with one choice of its nodes' models, which `levels` names.

    Attributes:
        orchestrator: Its level on that axis, if the run has one.
    """

    entry: AgentEntry
    label: str
    team: LoadedTopology | None
    levels: dict[str, str]
    orchestrator: str | None = None

    @property
    def node_models(self) -> dict[str, str | None]:
        return {name: node.model for name, node in self.team.topology.agents.items()} if self.team else {}

    @property
    def agents(self) -> list[Any]:
        return [node.framework for node in self.team.topology.agents.values()] if self.team else [self.entry.agent]

    def asks_by_name(self, run: RunSettings) -> bool:
        """Tell whether any of its agents is the user's own, which may ask for a model by name."""
        sub_agent = None if self.team else self.entry.a2a_agent or run.a2a_agent
        return not all(map(is_named, filter(None, [*self.agents, sub_agent])))

    def variants(self, run: RunSettings) -> Variants:
        return Variants(self.entry, run, is_team=self.team is not None, asks_by_name=self.asks_by_name(run))


def build_arms(run: RunSettings) -> list[Arm]:
    """Return every arm of a run. Raises `InputError`."""
    conditions = list(itertools.product(run.noise, run.time))
    _require_few(len(conditions) * sum(math.prod(map(len, each.node_models.values())) for each in run.agent))
    contestants = [contestant for entry in run.agent for contestant in _contestants(entry)]
    contestants = _under_orchestrators(contestants, run.orchestrator)
    _require_a_use_for_settings(contestants, run)
    pairs = [(each, model) for each in contestants for model in _models(each, contestants, run)]
    _require_few(sum(each.variants(run).count for each, _ in pairs) * len(conditions))
    if run.pass_env and not any(is_command(each.label) for each in contestants):
        raise InputError("--pass-env is for cmd: agents, and there is none. A team's node has pass_env in its options.")
    if run.listen and not any(is_a2a(each.label) for each in contestants):
        raise InputError("--listen is for a2a: agents, and there is none. A team's node has listen in its options.")
    judge = _judge(run, [model.model for _, model in pairs])
    shared = run.for_episodes
    shared["allow"] = Permissions(mcp=run.allow_mcp, hosts=sorted(set(run.allow_host)), env=sorted(set(run.allow_env)))
    shared["limits"] = within_budget(shared["limits"], run.budget)
    arms = []
    for contestant, model in pairs:
        for variant, (noise, time) in itertools.product(contestant.variants(run), conditions):
            varied = variant.levels | ({"noise": noise} if len(run.noise) > 1 else {})
            varied |= {"time": time} if len(run.time) > 1 else {}
            settings = EpisodeSettings(
                **shared, judge=judge, time=time, noise=None if noise == "off" else noise, apps=run.apps or None
            )
            arms.append(_arm(contestant, model, variant, varied, run).model_copy(update={"settings": settings}))
    name, count = Counter(arm.name for arm in arms).most_common(1)[0]
    if count > 1:
        raise InputError(f"the arm {name!r} is given {count} times. Use repeats to run it again, or give each a name.")
    return arms


def is_topology_file(agent: str) -> bool:
    return (
        agent.lower().endswith(TOPOLOGY_SUFFIXES)
        and not is_external(agent)
        and not is_agent_file(Path(agent).expanduser())
    )


def _require_few(arm_count: int) -> None:
    if arm_count > MAX_ARMS:
        raise InputError(f"the grid has {arm_count:,} arms or more, and the limit is {MAX_ARMS:,}.")


def _require_a_use_for_settings(contestants: Sequence[_Contestant], run: RunSettings) -> None:
    """The run's ratios are for its single agents, and its topologies stand beside them as they are."""
    has_single_agents = not all(each.team for each in contestants)
    for team in (each for each in contestants if each.team):
        is_asked = team.entry.a2a or team.entry.a2a_agent or team.entry.a2a_model or (run.a2a and not has_single_agents)
        if is_asked or run.has_full_protocol:
            what = "--a2a" if is_asked else "the Agent2Agent part of the full protocol"
            raise InputError(f"{what} builds a team around a single agent, and {team.label} is a team already.")
    has_ratio = run.has_full_protocol or any(each.variants(run).ratios for each in contestants)
    if (run.a2a_agent or run.a2a_model or run.a2a_api_base) and not has_ratio:
        raise InputError(NEEDS_A_RATIO)
    if run.model_for and not any(each.asks_by_name(run) for each in contestants):
        raise InputError(
            "--model-for is for your own agents, which ask for models by name, and there is none. "
            "Sub-agents have --a2a-model, and a topology's nodes have a model each."
        )


def _contestants(entry: AgentEntry) -> Iterator[_Contestant]:
    team: LoadedTopology | None
    if is_graph(entry.agent):
        label, team = entry.agent.name or "team", load_topology(cast("nx.DiGraph[str]", entry.agent))
    else:
        label = agent_label(entry.agent)
        team = load_topology(Path(label).expanduser()) if is_topology_file(label) else _team_by_name(label, entry)
    if team is None:
        if entry.node_models:
            raise InputError(f"{label} is a single agent, and node_models is for teams. Give it a model instead.")
        yield _Contestant(entry, label, None, {})
        return
    if (entry.options or entry.instructions) and label.lower() not in BUILT_IN_TEAMS:
        raise InputError(f"{label} is a team, so options and instructions belong to its nodes.")
    groups = {key: _nodes(key, team.topology, label) for key in entry.node_models}
    for choice in itertools.product(*entry.node_models.values()):
        agents = dict(team.topology.agents)
        for nodes, model in zip(groups.values(), choice, strict=True):
            own = model.model_dump(exclude={"name"}, exclude_unset=True)
            agents |= {name: agents[name].model_copy(update=own) for name in nodes}
        recast = replace(team, topology=team.topology.model_copy(update={"agents": agents}))
        yield _Contestant(entry, label, recast, {key: model.label for key, model in zip(groups, choice, strict=True)})


def _team_by_name(name: str, entry: AgentEntry) -> LoadedTopology | None:
    """Return a framework's own team over the default groups of apps; None if that is not what the name stands for."""
    if name.lower() not in BUILT_IN_TEAMS:
        return None
    settings = {"preset": "planner_over_executors", "orchestrator": name, "orchestrator_options": entry.options}
    return from_settings(settings | {"planner": {"instructions": entry.instructions}}, Origin(name))


def _under_orchestrators(contestants: Sequence[_Contestant], names: Sequence[str]) -> list[_Contestant]:
    """Cross each topology with the run's orchestrators, and check that every team can be built."""
    levels = [name.strip().lower() for name in names]
    if stranger := next((name for name in levels if name not in (*BUILT_IN_TEAMS, NO_ORCHESTRATOR)), None):
        raise InputError(unknown("orchestrator", stranger, [*BUILT_IN_TEAMS, NO_ORCHESTRATOR]))
    crossed = []
    for each in contestants:
        if not levels or each.team is None or each.label.lower() in BUILT_IN_TEAMS:
            crossed.append(each)
            continue
        for level in levels:
            topology = each.team.topology.run_by(None if level == NO_ORCHESTRATOR else level)
            crossed.append(replace(each, team=replace(each.team, topology=topology), orchestrator=level))
    if levels and not any(each.orchestrator for each in crossed):
        raise InputError("--orchestrator says who runs a topology, and there is none. Pass --agent TEAM.yaml too.")
    for team in (each.team for each in crossed if each.team):
        check_orchestrator(team)
        if team.topology.orchestrator:
            load_orchestrator(team.topology.orchestrator, team.topology.orchestrator_options)
    return crossed


def _nodes(key: str, topology: Topology, team: str) -> list[str]:
    """Return the nodes that a key of `node_models` stands for: a role, or names with commas between them."""
    meanings = {"planner": [topology.entry], "executor": topology.executors, "executors": topology.executors}
    meanings |= {name.lower(): [name] for name in topology.agents}
    names = [name.strip() for name in key.split(",")]
    if missing := next((name for name in names if name.lower() not in meanings), None):
        known = dict.fromkeys([*topology.agents, "planner", "executor"])
        raise InputError(f"node_models of {team}: {unknown('node', missing, known)}")
    return [node for name in names for node in meanings[name.lower()]]


def _models(contestant: _Contestant, everyone: Sequence[_Contestant], run: RunSettings) -> list[ModelEntry]:
    """Without any model, teams use their own and everything else the oracle."""
    if given := contestant.entry.model or run.model:
        return given
    named = [model for each in everyone for model in each.node_models.values() if model]
    named += [model.model for each in everyone for model in each.entry.model]
    own = contestant.variants(run)
    if any(not ModelSpec(name=each.model).is_scripted for each in own.sub_models):
        raise InputError("a scripted model plays the sub-agents too, so --a2a-model needs a real --model beside it.")
    named += [model.model for axis in own.model_for.values() for model in axis]
    if all(ModelSpec(name=name).is_scripted for name in named):
        return [ModelEntry(model="oracle")]
    lacking = next((f"the node {name} of " for name, model in contestant.node_models.items() if not model), "")
    if contestant.team is None or lacking:
        raise InputError(
            f"{lacking}{contestant.label} has no model. Pass --model, or --model oracle to try it without a key."
        )
    return [ModelEntry(model=str(contestant.node_models[contestant.team.topology.entry]))]


def _judge(run: RunSettings, models: Sequence[str]) -> ModelSpec | None:
    real = next((name for name in models if not ModelSpec(name=name).is_scripted), None)
    if run.judge is None and real and not run.is_all_built_in:
        raise InputError(
            f"{real!r} is taken for a real model, which needs a judge.{suggest(real, ['oracle', 'idle'])} Pass --judge "
            "MODEL (in Python, judge=...), or --judge exact to accept only text that equals the oracle's or meets "
            "the scenario's fact checks."
        )
    if run.judge is None or run.judge.model.lower() == "exact":
        return None
    judge = run.judge.applied_to(ModelSpec(name=run.judge.model))
    return ModelSpec(**dict(judge) | {"api_base": run.judge_api_base or judge.api_base})


def _arm(
    contestant: _Contestant, model: ModelEntry, variant: Variant, conditions: dict[str, str], run: RunSettings
) -> Arm:
    entry, team = contestant.entry, contestant.team
    if contestant.orchestrator and len(run.orchestrator) > 1:
        conditions = {"orchestrator": contestant.orchestrator} | conditions
    spec = model.applied_to(entry.applied_to(run.applied_to(ModelSpec(name=model.model))))
    levels = [model.label] if len(entry.model or run.model) > 1 else []
    levels += [f"{axis.removeprefix('model_for.')}={level}" for axis, level in (contestant.levels | conditions).items()]
    label = entry.name or contestant.label
    by_node = {f"{'executor' if key == 'executors' else key}.model": each for key, each in contestant.levels.items()}
    has_own_models = team is not None and all(contestant.node_models.values())
    options: dict[str, Any] = {"pass_env": run.pass_env} if run.pass_env and is_command(contestant.label) else {}
    options |= {"listen": run.listen} if run.listen and is_a2a(contestant.label) else {}
    agents = contestant.agents
    script = script_of(spec)
    code = [*filter(None, map(agent_digest, agents)), *([script.digest] if script else [])]
    return Arm(
        name=f"{label}@{','.join(levels)}" if levels else label,
        agent=contestant.label,
        factory=entry.agent if callable(entry.agent) else None,
        model=spec,
        options={} if team else options | entry.options,
        instructions="" if team else entry.instructions,
        factors={"agent": label}
        | ({} if by_node and has_own_models else {"model": model.label})
        | by_node
        | conditions,
        team=team,
        experts=variant.experts,
        model_for=variant.named_models(spec),
        shares_budget=run.budget is not None,
        code_digest=digest(code) if code else None,
        **code_fields([*agents, *filter(None, [variant.experts.agent if variant.experts else None])]),
    )
