"""Planning the looks of `--stop-when-clear`: which clusters are played before each, and at what level it tests."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import accumulate, pairwise
from math import ceil, comb

from are_arena.arms import Arm
from are_arena.statistics.intervals import FEWEST_CLUSTERS
from are_arena.statistics.sequential import look_shares
from are_arena.store.record import Task
from are_arena.store.stopping import Look, StoppingRule
from are_core.base.seeds import digest
from are_core.errors import InputError

_LOOKS = 8


def require_rivals(arms: Sequence[Arm]) -> None:
    if (sum(not arm.model.is_scripted for arm in arms) or len(arms)) < 2:
        raise InputError(
            "--stop-when-clear needs two or more arms to compare, and a scripted arm is no rival to a real one. "
            "Pass another --agent or --model."
        )


def plan_looks(tasks: Sequence[Task], arm_count: int, seed: int) -> StoppingRule | None:
    """Spread the looks evenly over the clusters. None if there are too few for a look before the end."""
    capabilities = defaultdict(set)
    for task in tasks:
        capabilities[task.cluster].add(task.capability)
    order, fewest = _balanced_order(capabilities, seed)
    ends = sorted({max(ceil(len(order) * look / _LOOKS), fewest) for look in range(1, _LOOKS + 1)})
    if fewest >= len(order):
        return None
    groups = [order[start:end] for start, end in pairwise([0, *ends])]
    sizes = Counter(task.cluster for task in tasks)
    fractions = [played / len(tasks) for played in accumulate(sum(map(sizes.__getitem__, each)) for each in groups)]
    shares = look_shares(fractions, comb(arm_count, 2))
    return StoppingRule(
        looks=[
            Look(clusters=clusters, fraction=fraction, share=share)
            for clusters, fraction, share in zip(groups, fractions, shares, strict=True)
        ]
    )


def _balanced_order(capabilities: dict[str, set[str]], seed: int) -> tuple[list[str], int]:
    """Shuffle the clusters so that any first few cover the capabilities evenly. Also count those that a look needs.

    A look needs two clusters of each capability that has two. Otherwise it could not tell how they vary, or would
    name a winner on other capabilities than the whole study's.
    """
    waiting = defaultdict(list)
    for cluster in sorted(capabilities, key=lambda name: digest(seed, "looks", name)):
        for capability in sorted(capabilities[cluster]):
            waiting[capability].append(cluster)
    totals = {capability: len(clusters) for capability, clusters in waiting.items()}
    taken: Counter[str] = Counter()
    order: dict[str, None] = {}
    fewest = FEWEST_CLUSTERS
    while len(order) < len(capabilities):
        lacking = [name for name, total in totals.items() if taken[name] < min(2, total)]
        behind = min(lacking or totals, key=lambda name: taken[name] / totals[name])
        while (cluster := waiting[behind].pop()) in order:
            pass
        order[cluster] = None
        taken.update(capabilities[cluster])
        if lacking:
            fewest = max(fewest, len(order))
    return list(order), fewest
