"""The state that everyone in one episode shares: the world, the clock, the trace, the limits and how it ended."""

import threading
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial

from are_core.base.seeds import Seed
from are_core.episode.briefing import PROMPT_VERSION
from are_core.episode.model_choice import ModelChoice
from are_core.episode.mounts import Mounts
from are_core.episode.notifications import Inbox, announce
from are_core.episode.offer import offered_apps
from are_core.episode.open_calls import OpenCalls
from are_core.episode.scheduler import Scheduler
from are_core.episode.settings import EpisodeSettings
from are_core.episode.transcript import Transcript
from are_core.episode.wall_clock import WallClock, wall_limit_message
from are_core.errors import InputError
from are_core.models.time_policy import TimePolicy
from are_core.noise.noise import Noise
from are_core.real_apps.permissions import describe
from are_core.scenario.scenario import AppTool, Scenario
from are_core.trace.trace import Notification, NotificationKind, Scoring, StopReason, Trace, WorldEvent
from are_core.verifier.judge import Judge
from are_core.verifier.verify import Verifier
from are_core.world.world import World


@dataclass(frozen=True)
class Ending:
    """Why an episode stopped."""

    reason: StopReason
    detail: str | None = None
    traceback: str | None = None


class Episode:
    """One play of one scenario by one arm.

    Args:
        mounts: Starts the scenario's real apps. Without it, a scenario that has any is refused.

    Attributes:
        apps: The apps that agents are offered and hear from.
        tools: Those apps' tools for agents.
        audience: Gives the inboxes that hear of an event by a tool. Whoever sets up the agents sets it.
    """

    def __init__(
        self,
        scenario: Scenario,
        settings: EpisodeSettings,
        *,
        arm: str,
        repeat: int,
        judge: Judge | None = None,
        mounts: Mounts | None = None,
    ) -> None:
        seed = Seed(settings.seed, scenario.id, repeat)
        require_playable(scenario, has_judge=judge is not None, can_mount=mounts is not None)
        # Made first, so that the oracle is played on apps that are connected to nothing.
        self.verifier = Verifier(scenario, seed, judge)
        self.scenario = scenario = mounts.connect(scenario) if mounts and scenario.real_apps else scenario
        self.settings = settings
        self.judge = judge
        self.time_policy = TimePolicy.parse(settings.time)
        self.apps = offered_apps(scenario, settings.apps)
        self.tools = [tool for tool in scenario.tools.values() if tool.spec.for_agent and tool.app in self.apps]
        self.noise = Noise(scenario, seed, settings.noise)
        self.world = World(
            scenario,
            seed,
            background=self.noise.events,
            on_event=self._record_event,
            on_outage=partial(self.stop, "infra_error"),
        )
        self.scheduler = Scheduler(self.world, on_deadline=lambda: self.stop("duration"))
        if mounts:
            self.scheduler.clean_ups.push(mounts)
        self.wall_clock = WallClock()
        self.audience: Callable[[AppTool], Iterable[Inbox]] = lambda _tool: ()
        self.trace = blank_trace(scenario, settings, arm, repeat)
        self.transcript = Transcript(self.trace)
        self.open_calls = OpenCalls(
            self.trace,
            self.time_policy,
            self.wall_clock,
            self.enforce_wall_limit,
            has_money_limit=settings.limits.cost_usd is not None,
        )
        self.model_choice = ModelChoice(self.trace)
        self.ending: Ending | None = None
        self._ending_lock = threading.Lock()
        self._turns_closed = 0

    def stop(self, reason: StopReason, detail: str | None = None, traceback: str | None = None) -> None:
        """End the episode. The first reason stands; what follows from it, such as an agent unwinding, is ignored."""
        with self._ending_lock:
            self.ending = self.ending or Ending(reason, detail, traceback)
        if reason in ("wall_limit", "infra_error"):
            self.open_calls.are_abandoned = True
        self.scheduler.stop()

    def release(self) -> None:
        """Let go of what is large once the play is over. An episode is full of cycles, and is collected only late."""
        self.world.release()
        del self.scenario, self.verifier

    def enforce_wall_limit(self) -> None:
        """End the episode if it has used up its real time."""
        limit = self.settings.limits.wall_seconds
        if self.wall_clock.charged_seconds >= limit:
            self.stop("wall_limit", wall_limit_message(limit))

    def notify(self, inbox: Inbox, kind: NotificationKind, text: str) -> None:
        """Record a notification and leave it for an agent."""
        self.trace.notifications.append(Notification(**self.world.stamp(), node=inbox.node, kind=kind, text=text))
        inbox.put(self.trace.notifications[-1])

    def close_turn(self) -> None:
        """Follow a message to the user: verify the turn and release the next, or end the episode."""
        self._turns_closed += 1
        if self._turns_closed == self.scenario.turn_count:
            self.stop("last_turn_closed")
            return
        with self.wall_clock.paused():
            verdict = self.verifier.verify(self.trace, self.settings.rules, turns=self._turns_closed)
        if not verdict.passed:
            self.stop("gate_failed")
            return
        results = {call.sequence: call.result for call in self.trace.tool_calls}
        matched = {event_id: results[sequence] for event_id, sequence in verdict.matches.items() if sequence in results}
        self.world.open_gate(self._turns_closed - 1, matched)

    def _record_event(self, event: WorldEvent) -> None:
        self.trace.events.append(event)
        tool = self.scenario.tools[event.tool]
        if tool.app in self.apps and (text := announce(tool, event, self.settings.notifications)):
            for inbox in self.audience(tool):
                self.notify(inbox, "user" if tool.speaks_to_agent else "app", text)


def require_playable(scenario: Scenario, *, has_judge: bool, can_mount: bool) -> None:
    """Raise `InputError` if a scenario needs real apps or a judge model, and cannot have them."""
    if scenario.real_apps and not can_mount:
        deeds = describe(scenario.real_apps, scenario.origin)
        raise InputError(f"{scenario.origin}: {deeds}. Only `are run` and `evaluate` start real apps.")
    if scenario.rubric and not has_judge:
        raise InputError(
            f"{scenario.origin}: its rubric needs a judge model. Pass --judge MODEL (in Python, judge=...)."
        )


def blank_trace(scenario: Scenario, settings: EpisodeSettings, arm: str, repeat: int) -> Trace:
    """Return the trace of an episode in which nothing has happened yet."""
    return Trace(
        scenario_id=scenario.id,
        scenario_digest=scenario.digest,
        capability=scenario.capability,
        arm=arm,
        repeat=repeat,
        seed=settings.seed,
        prompt_version=PROMPT_VERSION,
        difficulty=scenario.difficulty.model_dump() if scenario.difficulty else {},
        deterministic=not scenario.real_apps,
        scoring=scoring_of(scenario, settings),
        settings=settings.model_dump(exclude={"seed"}),
        start_time=scenario.start_time,
        end_time=scenario.start_time,
    )


def scoring_of(scenario: Scenario, settings: EpisodeSettings) -> Scoring:
    """Tell whose verdict an episode's status is. A rubric beside an oracle has its own, which is kept apart."""
    return "oracle" if scenario.has_oracle and settings.rubric is None else "rubric"
