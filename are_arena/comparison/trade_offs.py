"""Success against what it costs, and against the share of apps that sub-agents hold. Neither tests anything."""

from collections.abc import Sequence

from are_arena.comparison.entries import Entry
from are_arena.comparison.result import ArmResult, ParetoFront, RatioSweep, Resource


def mean_use(arm: ArmResult, resource: Resource) -> float | None:
    """Return what an arm used in a scored episode, on average."""
    use = arm.overall.mean
    if resource != "tokens":
        amount: float | None = getattr(use, resource)
        return amount
    return None if use.input_tokens is None or use.output_tokens is None else use.input_tokens + use.output_tokens


def pareto_front(arms: Sequence[ArmResult]) -> ParetoFront | None:
    """Find the arms that no other matches at a lower cost or beats at the same. Without prices, tokens are the cost."""
    resource: Resource = "cost_usd" if any(arm.overall.mean.cost_usd is not None for arm in arms) else "tokens"
    scoring, is_scripted = min((arm.scoring, arm.scripted) for arm in arms)
    points = {
        arm.name: (amount, -arm.overall.pass_at_1.value)
        for arm in arms
        if (arm.scoring, arm.scripted, arm.unmetered) == (scoring, is_scripted, False)
        and arm.overall.pass_at_1
        and (amount := mean_use(arm, resource)) is not None
    }
    front: list[str] = []
    for name in sorted(points, key=points.__getitem__):
        if not front or points[name][1] < points[front[-1]][1] or points[name] == points[front[-1]]:
            front.append(name)
    amounts = {name: amount for name, (amount, _) in sorted(points.items(), key=lambda item: item[1])}
    return ParetoFront(resource=resource, amounts=amounts, arms=front) if len(points) > 1 else None


def ratio_sweeps(entries: Sequence[Entry]) -> list[RatioSweep]:
    """Join the arms that differ only in their ratio. One at ratio 0 starts the curve of every sub-agent model."""
    swept = [(entry, entry.arm.experts) for entry in entries if entry.arm.experts]
    alone = {_main(entry): entry.name for entry, experts in swept if not experts.a2a}
    curves: dict[str, tuple[dict[str, str], dict[float, str]]] = {}
    for entry, experts in swept:
        if experts.a2a:
            levels = {name: level for name, level in entry.arm.factors.items() if name != "a2a"}
            main = _main(entry)
            start = {0.0: alone[main]} if main in alone else {}
            key = main + experts.model_dump_json(exclude={"a2a"})
            curves.setdefault(key, (levels, start))[1].setdefault(experts.a2a, entry.name)
    kept = [(levels, arms) for levels, arms in curves.values() if len(arms) > 1]
    varied = {name for levels, _ in kept for name in levels if len({other.get(name) for other, _ in kept}) > 1}
    return [
        RatioSweep(
            label=", ".join(f"{name}={level}" for name, level in levels.items() if name in (varied or {"agent"})),
            ratios=sorted(arms),
            arms=[arms[ratio] for ratio in sorted(arms)],
        )
        for levels, arms in kept
    ]


def _main(entry: Entry) -> str:
    """Spell out all of an arm but its sub-agents."""
    return entry.scoring + entry.arm.model_dump_json(exclude={"name", "factors", "experts"})
