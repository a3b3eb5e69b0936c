"""Opening the real models of one episode."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from are_core.episode.episode import Episode
from are_core.episode.settings import EpisodeSettings
from are_core.models.provider import ModelSpec, Provider
from are_core.servers.habits import ServerHabits
from are_core.servers.real_model import CallPolicy, RealModel
from are_core.servers.retries import Retries
from are_core.verifier.judge import Judge
from are_core.verifier.judge_cache import JudgeCache

HABITS_FILE = "server_habits.jsonl"

Wrapper = Callable[[RealModel], Provider]
"""Puts something between a real model and its callers, such as the journal."""


def open_real_model(spec: ModelSpec, episode: Episode, habits: ServerHabits) -> RealModel:
    """Return an agent's model. The first use of one can take seconds, so open it before the episode begins."""
    settings = episode.settings
    policy = replace(
        _policy(settings, habits),
        retries=Retries(settings.retry_seconds, is_abandoned=lambda: episode.open_calls.are_abandoned),
        longest_call_seconds=settings.limits.wall_seconds / 2,
        first_request_must_fit=True,
    )
    return RealModel(spec, policy)


def open_judge(settings: EpisodeSettings, cache_path: Path, wrap: Wrapper = lambda model: model) -> Judge | None:
    """Return the judge model, or None for the exact judge. What is learned of its server is kept beside the cache."""
    if settings.judge is None:
        return None
    # OpenAI and Anthropic refuse a temperature together with reasoning.
    defaults = {} if settings.judge.is_thinking else {"temperature": 0}
    policy = replace(_policy(settings, ServerHabits(cache_path.parent / HABITS_FILE)), defaults=defaults)
    return Judge(wrap(RealModel(settings.judge, policy)), JudgeCache(cache_path))


def _policy(settings: EpisodeSettings, habits: ServerHabits) -> CallPolicy:
    return CallPolicy(Retries(settings.retry_seconds), habits, settings.repairs, settings.truncation_check)
