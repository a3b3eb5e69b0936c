"""What the overview says, in words, of how the arms played and of how their rates were weighted."""

from collections.abc import Iterable, Sequence

from adapters.frameworks import FRAMEWORKS
from are_arena.arms import Arm
from are_arena.comparison.entries import Entry
from are_arena.comparison.result import ArmResult
from are_arena.comparison.wording import listed, percent
from are_core.noise.noise import LEVELS

_NOISE_OFF = "off"


def conditions(entries: Sequence[Entry]) -> dict[str, str]:
    """Return the settings without which a pass rate cannot be read, by their labels."""
    levels = {level for entry in entries for source in entry.run.record.sources for level in source.levels}
    stated = {
        "Noise": _noise(entries),
        "Level": listed([str(level) for level in sorted(levels)], most=5),
        "Time": _by_arm(entry.arm.settings.time for entry in entries),
        "Judge": _by_arm(entry.judge for entry in entries),
        "Rules": _by_arm(entry.arm.settings.rules for entry in entries),
    }
    return {name: value for name, value in stated.items() if value}


def kind_of(arm: Arm) -> str:
    """Say what sort of contestant an arm is, which decides what a gap between two of them can mean."""
    if arm.team:
        orchestrator = arm.team.topology.orchestrator
        return f"a framework's own team ({orchestrator})" if orchestrator else "a team"
    if arm.experts and arm.experts.a2a:
        return "an agent with sub-agents"
    if not any(arm.agent in framework.agents for framework in FRAMEWORKS.values()):
        return "a custom agent"
    return "native, as its framework ships it" if arm.agent.endswith("-native") else "a levelled control"


def why_rates_differ_from_counts(arms: Sequence[ArmResult]) -> str | None:
    """Show it on the arm in which they differ most. None if they agree, as far as they are printed."""
    shares = [
        (arm, own.value, arm.overall.passed / arm.overall.scored) for arm in arms if (own := arm.overall.pass_at_1)
    ]
    differing = [(arm, rate, share) for arm, rate, share in shares if percent(rate) != percent(share)]
    if not differing:
        return None
    arm, rate, share = max(differing, key=lambda each: abs(each[1] - each[2]))
    parts = {name: each for name, each in arm.by_capability.items() if each.pass_at_1}
    sizes = sorted({each.tasks for each in parts.values()})
    if len(sizes) > 1:
        rates = [f"{name} {percent(each.pass_at_1.value)}" for name, each in parts.items() if each.pass_at_1]
        reason = f"the mean of {listed(rates, most=len(rates))}, which have from {sizes[0]:,} to {sizes[-1]:,} tasks"
    else:
        reason = "because its tasks do not all have the same number of scored repeats"
    return (
        f"{arm.name} passed {arm.overall.passed:,} of {arm.overall.scored:,} episodes ({percent(share)}), "
        f"but its pass@1 is {percent(rate)}, {reason}."
    )


def _noise(entries: Sequence[Entry]) -> str:
    used = {entry.arm.settings.noise or _NOISE_OFF for entry in entries}
    stated = _by_arm(_noise_level(level) for level in (_NOISE_OFF, *LEVELS) if level in used)
    if noisy := next((entry for entry in entries if any(task.capability == "noise" for task in entry.tasks)), None):
        stated += f"; on the capability noise, {_noise_level(noisy.arm.under('noise').settings.noise or _NOISE_OFF)}"
    return stated


def _noise_level(name: str) -> str:
    if (level := LEVELS.get(name)) is None:
        return name
    failures, events = f"{level.failure_probability:.0%}", level.events_per_minute
    return f"{name} ({failures} of tool calls fail, {events} background events a minute)"


def _by_arm(values: Iterable[str]) -> str:
    distinct = list(dict.fromkeys(values))
    return listed(distinct) + ", by arm" * (len(distinct) > 1)
