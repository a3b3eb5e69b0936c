"""Finding, before any money is spent, the arms of a run that are copies of one another."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from adapters.frameworks import BUILT_IN_AGENTS
from are_arena.arms import Arm
from are_arena.comparison.requests import requests_digest
from are_arena.comparison.wording import listed
from are_arena.profile.playing import play
from are_arena.profile.probes import REHEARSAL, REHEARSAL_APPS
from are_core.base.seeds import digest


def identical_arms_warnings(arms: Sequence[Arm]) -> list[str]:
    """Return a warning for each group of stock arms that send the same requests under the same conditions."""
    rivals = defaultdict(list)
    for arm in filter(is_stock, arms):
        rivals[digest([_conditions(arm), _make_up(arm)])].append(arm)
    sent: dict[str, str | None] = {}
    copies = defaultdict(list)
    for setting, group in rivals.items():
        for arm in group if len(group) > 1 else ():
            agent = digest([_make_up(arm), arm.model_dump(mode="json", include={"agent", "team", "experts"})])
            if agent not in sent:
                sent[agent] = _rehearse(arm)
            if sent[agent]:
                copies[setting, sent[agent]].append(arm.name)
    return [
        f"{listed(names)} send identical requests in a scripted rehearsal, so any gap between them is chance. "
        "Unless you want that as a control (with --no-share), keep one. `are profile` shows how arms differ."
        for names in copies.values()
        if len(names) > 1
    ]


def is_stock(arm: Arm) -> bool:
    """A user's agent is not rehearsed: a dry run starts none of the user's code."""
    agents = [node.framework for node in arm.nodes.values()]
    return arm.adapter is None and all(isinstance(each, str) and each.lower() in BUILT_IN_AGENTS for each in agents)


def _conditions(arm: Arm) -> Any:
    """What a rehearsal replaces."""
    return [arm.settings.model_dump(mode="json"), [model.model_dump(mode="json") for model in arm.models]]


def _make_up(arm: Arm) -> Any:
    """What may show only in a longer episode or a larger world, such as a limit or an option to summarise."""
    nodes = {
        name: [node.model_dump(mode="json", exclude={"framework", "options"}), _switched_on(node.options)]
        for name, node in arm.nodes.items()
    }
    team = arm.team.topology.model_dump(mode="json", exclude={"agents"}) if arm.team else None
    return [nodes, team, arm.experts and arm.experts.a2a]


def _switched_on(options: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in sorted(options.items()) if value}


def _rehearse(arm: Arm) -> str | None:
    # In this process even if the arm runs generated code, since the script's code is ours.
    trace = play(arm, REHEARSAL, lambda job: job.run(lambda _episode: None), REHEARSAL_APPS)
    return requests_digest(trace) if trace.model_calls else None
