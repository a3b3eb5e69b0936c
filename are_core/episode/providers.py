"""Opening the real models of one episode."""

from pathlib import Path

from are_core.episode.episode import Episode
from are_core.episode.settings import EpisodeSettings
from are_core.models.litellm_provider import LiteLLMProvider
from are_core.models.provider import ModelSpec, Provider
from are_core.models.retries import Retries
from are_core.verifier.judge import Judge
from are_core.verifier.judge_cache import JudgeCache


def open_real_model(spec: ModelSpec, episode: Episode) -> Provider:
    """Return an agent's model. The first use of one can take seconds, so open it before the episode begins."""
    return LiteLLMProvider(spec, Retries(episode.settings.retry_seconds))


def open_judge(settings: EpisodeSettings, cache_path: Path) -> Judge | None:
    """Return the judge model, or None for the exact judge."""
    if settings.judge is None:
        return None
    provider = LiteLLMProvider(settings.judge, Retries(settings.retry_seconds), defaults={"temperature": 0})
    return Judge(provider, JudgeCache(cache_path))
