"""Which forks are to be played, and what they are likely to cost."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field

from are_arena.forking.changes import NODE_GROUPS, Branch, Change, Point, fit
from are_arena.replay.player import Player
from are_arena.store.rows import Row, total_cost
from are_arena.store.run import Run
from are_core.episode.briefing import PROMPT_VERSION
from are_core.errors import InputError, shorten, unknown
from are_core.models.provider import ModelSpec
from are_core.servers.catalogue import cost_usd, prices_of, route
from are_core.trace.trace import MAIN_NODE, Trace, Usage


@dataclass(frozen=True)
class Cost:
    """What fresh model calls use. `usd` is None if a price is unknown."""

    calls: int = 0
    tokens: int = 0
    usd: float | None = 0.0

    @classmethod
    def of(cls, usages: Sequence[Usage]) -> "Cost":
        tokens = sum(each.input_tokens + each.output_tokens for each in usages)
        return cls(len(usages), tokens, total_cost([each.cost_usd for each in usages]))

    def __add__(self, other: "Cost") -> "Cost":
        return Cost(self.calls + other.calls, self.tokens + other.tokens, total_cost([self.usd, other.usd]))


@dataclass(frozen=True)
class Variant:
    """One way to go on from one episode. `estimate` is for one fork."""

    row: Row
    change: Change
    branch: Branch
    estimate: Cost


@dataclass
class ForkPlan:
    """Each variant is played `times` times.

    Attributes:
        variants: For every change, also the one that changes nothing at the same point.
        obstacles: How many episodes of each arm cannot be forked, by the reason.
        models: The real models that may be called, the judge's among them.
    """

    run: Run
    changes: Sequence[Change]
    point: Point
    times: int
    may_run_code: bool
    variants: list[Variant] = field(default_factory=list)
    obstacles: Counter[tuple[str, str]] = field(default_factory=Counter)
    models: list[ModelSpec] = field(default_factory=list)

    @property
    def estimate(self) -> Cost:
        """The cost if every fork goes on for as long as its episode did. The judge is left out."""
        return sum([each.estimate for each in self.variants] * self.times, Cost())

    def add(self, rows: Sequence[Row]) -> None:
        """Plan the forks of some episodes. Raises `InputError` if a node is unknown, or if none can be forked."""
        known = dict.fromkeys([*(node for row in rows for node in row.nodes or [MAIN_NODE]), *NODE_GROUPS])
        if strangers := [node for change in self.changes for node in change.nodes if node not in known]:
            raise InputError(shorten(f"--model: {unknown('node', strangers[0], known)}", 600))
        player = Player(self.run, may_run_code=self.may_run_code)
        for row in rows:
            try:
                self._add(row, player.recording(row))
            except InputError as error:
                self.obstacles[row.arm, str(error)] += 1
        if not self.variants:
            raise InputError(f"{self.run.folder}: no episode can be forked: {next(iter(self.obstacles))[1]}")

    def _add(self, row: Row, trace: Trace) -> None:
        if trace.prompt_version != PROMPT_VERSION:
            raise InputError(
                f"its replies were written for prompt version {trace.prompt_version}, and this release has version "
                f"{PROMPT_VERSION}. Run it again first."
            )
        arm = self.run.record.arm(row.arm).under(row.capability)
        changed = [(change, fit(change, self.point, trace, arm.model)) for change in self.changes]
        controls = {branch.replayed: (Change(), branch.unchanged) for _change, branch in changed}
        pairs = [*controls.values(), *(each for each in changed if each[0] != Change())]
        self.variants += [Variant(row, change, branch, _estimate(trace, branch)) for change, branch in pairs]
        for model in (*arm.models, *(branch.model for _change, branch in changed), arm.settings.judge):
            if model and not model.is_scripted and model not in self.models:
                self.models.append(model)


def fresh_usage(trace: Trace, branch: Branch) -> list[tuple[str, Usage]]:
    """List the node and usage of each call that a real model answers after the point."""
    calls = [call for call in trace.model_calls[branch.replayed :] if call.error is None]
    return [(call.node, call.usage) for call in calls if call.node in branch.nodes or not trace.scripted]


def _estimate(trace: Trace, branch: Branch) -> Cost:
    prices = {}
    if model := branch.model:
        prices = prices_of(route(model.name, has_api_base=model.api_base is not None)[0], model.parameters)
    return Cost.of(
        [
            usage.model_copy(update={"cost_usd": cost_usd(usage, prices) if prices else None})
            if node in branch.nodes
            else usage
            for node, usage in fresh_usage(trace, branch)
        ]
    )
