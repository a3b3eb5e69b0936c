"""Scenarios as a Gymnasium environment: a tool call is the action, and the verdict is the reward."""

import warnings
from collections.abc import Mapping, Sequence
from contextlib import suppress
from copy import deepcopy
from dataclasses import dataclass, replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, Literal

import gymnasium
import zstandard

from are_arena.evaluation import Source, plan_run
from are_arena.gym.spaces import AnyText, ToolCalls
from are_arena.planning.experiment import judge_warnings
from are_arena.planning.options import OPTIONS, nested
from are_arena.store.run_folder import JUDGE_CACHE_FILE
from are_core.base.seeds import digest
from are_core.episode.episode import Episode
from are_core.episode.play import score, set_up_alone
from are_core.episode.providers import open_judge
from are_core.episode.toolbox import Toolbox
from are_core.errors import EpisodeOver, InputError, shorten, suggest, unknown
from are_core.models.reply import parse_arguments
from are_core.scenario.loading import Document, load_scenario
from are_core.trace.trace import StopReason, Trace

_SETTINGS = [name for name, option in OPTIONS.items() if "gym" in option.flag.also]
_REWARDS = ("passed", "matched_share")
_TERMINAL: tuple[StopReason, ...] = ("last_turn_closed", "gate_failed", "duration")

_Info = dict[str, Any]
_Call = tuple[str, dict[str, Any]]


class UnscoredEpisode(Exception):
    """The judge or a file source failed, so the episode has no reward. It is not the policy's failure."""


@dataclass(frozen=True)
class Snapshot:
    """A moment of an episode. It can be pickled, and restored in any environment with the same settings."""

    scenario_id: str
    seed: int
    calls: tuple[_Call, ...]
    digest: str


class _Play:
    """One episode. With a single agent the scheduler always resumes its caller, so no thread is needed."""

    def __init__(self, episode: Episode) -> None:
        self.episode = episode
        self.calls: list[_Call] = []
        context, tools, self._briefing = set_up_alone(episode)
        self._tools = Toolbox(context, tools)
        self._tools.allow_own_model()
        context.mark_unmetered()
        with suppress(EpisodeOver):
            context.sleep_until_notified()
        self.observation = context.inbox.take()
        settings = episode.settings.model_dump_json(exclude={"retry_seconds"})
        self.digest = digest([episode.scenario.digest, settings, self.observation])

    @property
    def is_over(self) -> bool:
        return self.episode.trace.status is not None

    def act(self, tool: str, arguments: dict[str, Any]) -> None:
        self.calls.append((tool, arguments))
        self.observation = self._tools.call(tool, arguments).text_with_news
        self.digest = digest([self.digest, self.observation])
        if self.episode.ending is not None:
            trace = score(self.episode)
            if trace.verdict is None and trace.review is None:
                raise UnscoredEpisode(f"{trace.scenario_id}: {trace.status}: {trace.stop_detail}")

    def opening(self) -> _Info:
        scenario = self.episode.scenario
        return self.progress() | {
            "scenario_id": scenario.id,
            "capability": scenario.capability,
            "seed": self.episode.settings.seed,
            "briefing": self._briefing,
            "tools": deepcopy([tool.schema for tool in self._tools]),
        }

    def progress(self) -> _Info:
        trace = self.episode.trace
        info: _Info = {"sim_seconds": float(self.episode.world.now - trace.start_time)}
        if trace.verdict or trace.review:
            failure = trace.review.explanation if trace.review else ""
            if trace.verdict:
                failure = trace.verdict.failure.message if trace.verdict.failure else ""
            info |= {"status": trace.status, "stop_reason": trace.stop_reason, "failure": failure}
            info |= {} if trace.matched_share is None else {"matched_share": trace.matched_share}
        return info


class ScenarioEnv(gymnasium.Env[str, Mapping[str, Any]]):
    """Plays one scenario for each `reset`. docs/gymnasium.md describes the actions, observations and settings.

    Args:
        sources: Files, folders, `builtin[:SUBSET]`, `composed[:SUBSET]`, `gaia2:CONFIG` or built scenarios.
        reward: What the last step gives: 1 for a pass, or the share of the expected writes that were matched.
        **settings: As for `evaluate`, where they concern the scenarios, the world or the scoring.

    Attributes:
        scenario_ids: The scenarios that it can play.
    """

    def __init__(
        self,
        sources: Source | Sequence[Source],
        *,
        render_mode: None = None,
        reward: Literal["passed", "matched_share"] = "passed",
        **settings: Any,
    ) -> None:
        if reward not in _REWARDS:
            raise InputError(unknown("reward", str(reward), _REWARDS))
        self._is_graded = reward == "matched_share"
        for name in settings:
            if name not in _SETTINGS:
                raise InputError(unknown("setting", name, _SETTINGS))
        plan = plan_run(sources, nested(settings) | {"model": "idle", "time": "fixed"})
        if len(plan.experiment.arms) > 1:
            raise InputError("an environment has one set of conditions. Make one for each noise level or arm.")
        for warning in dict.fromkeys([*plan.warnings, *judge_warnings(plan.experiment)]):
            warnings.warn(warning, stacklevel=2)
        self._variables = plan.variables
        self._settings = plan.experiment.arms[0].settings
        # Compressed, since a real scenario is megabytes and a source has hundreds.
        self._packed: dict[str, Document] = {
            task.scenario_id: replace(document, content=zstandard.compress(document.content))
            for task, document in plan.documents()
        }
        self._scratch: TemporaryDirectory[str] | None = None
        self._play: _Play | None = None
        self.scenario_ids = tuple(self._packed)
        self.observation_space = AnyText()
        self.action_space = ToolCalls(
            [each["function"]["name"] for each in self._begin(self.scenario_ids[0], 0).opening()["tools"]]
        )

    @property
    def trace(self) -> Trace:
        """The record of the present episode, with the verdict once it has ended."""
        return self._current().episode.trace

    def reset(self, *, seed: int | None = None, options: dict[str, Any] | None = None) -> tuple[str, _Info]:
        """Begin the scenario `options["scenario_id"]`, or one drawn at random, and return the user's message.

        A seed gives the world of `are run --seed`. Without one, the world's seed is drawn too.
        """
        super().reset(seed=seed)
        for name in options or ():
            if name != "scenario_id":
                raise InputError(unknown("option", name, ["scenario_id"]))
        drawn = self.scenario_ids[self.np_random.integers(len(self.scenario_ids))]
        world_seed = int(self.np_random.integers(2**31)) if seed is None else seed
        self._play = self._begin((options or {}).get("scenario_id", drawn), world_seed)
        return self._play.observation, self._play.opening()

    def step(self, action: Mapping[str, Any]) -> tuple[str, float, bool, bool, _Info]:
        """Make the call `{"tool": NAME, "args": ARGUMENTS}`. Raises `UnscoredEpisode` in place of a false reward."""
        play = self._current()
        if play.is_over:
            raise gymnasium.error.ResetNeeded("The episode has ended. Call reset() or restore().")
        if action not in self.action_space:
            accepted = '{"tool": NAME, "args": a dict, or JSON text}'
            raise InputError(f"an action should be {accepted}, got {shorten(repr(action))}.")
        arguments = action.get("args")
        given = deepcopy(dict(arguments)) if isinstance(arguments, Mapping) else parse_arguments(arguments)
        with self._variables.applied():
            play.act(action["tool"], given)
        trace = play.episode.trace
        is_terminal = trace.stop_reason in _TERMINAL
        reward = trace.matched_share if self._is_graded else None
        reward = float(trace.status == "passed") if reward is None else reward
        return play.observation, reward, is_terminal, play.is_over and not is_terminal, play.progress()

    def snapshot(self) -> Snapshot:
        """Return the present moment, for `restore`."""
        play = self._current()
        return Snapshot(play.episode.scenario.id, play.episode.settings.seed, tuple(play.calls), play.digest)

    def restore(self, snapshot: Snapshot) -> tuple[str, _Info]:
        """Go to a moment by playing its calls again. Returns its observation, and the info that `reset` gives."""
        play = self._begin(snapshot.scenario_id, snapshot.seed)
        with self._variables.applied():
            for call in snapshot.calls:
                play.act(*call)
        if play.digest != snapshot.digest:
            raise InputError(
                f"the snapshot of {snapshot.scenario_id} does not play as it did. The scenario, the settings or an "
                "answer of the judge differ from those where it was taken."
            )
        self._play = play
        return play.observation, play.opening()

    def close(self) -> None:
        """Drop the episode and the judge's answers."""
        if self._scratch is not None:
            self._scratch.cleanup()
        self._play = self._scratch = None

    def _current(self) -> _Play:
        if self._play is None:
            raise gymnasium.error.ResetNeeded("No episode has begun. Call reset().")
        return self._play

    def _begin(self, scenario_id: str, seed: int) -> _Play:
        packed = self._packed.get(scenario_id)
        if packed is None:
            raise InputError(f"there is no scenario {scenario_id!r}.{suggest(str(scenario_id), self._packed)}")
        scenario = load_scenario(replace(packed, content=zstandard.decompress(packed.content)))
        settings, judge = self._settings.model_copy(update={"seed": seed}), None
        if settings.judge is not None:
            # Kept between episodes, so that the same text always gets the same reward.
            self._scratch = self._scratch or TemporaryDirectory(prefix="are-gym-")
            with self._variables.applied():
                judge = open_judge(settings, Path(self._scratch.name, JUDGE_CACHE_FILE))
        return _Play(Episode(scenario, settings, arm="gym", repeat=1, judge=judge))
