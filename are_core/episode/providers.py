"""Opening the model that a spec names, for one episode."""

from collections.abc import Iterator
from pathlib import Path

from are_core.episode.episode import Episode
from are_core.episode.settings import EpisodeSettings
from are_core.models.litellm_provider import LiteLLMProvider
from are_core.models.provider import SCRIPT_PREFIX, ModelSpec, Provider
from are_core.models.retries import Retries
from are_core.scripted.oracle import Oracle
from are_core.scripted.provider import ScriptedProvider, idle_steps, script_steps
from are_core.scripted.script import Script, Step, load_script
from are_core.verifier.judge import Judge
from are_core.verifier.judge_cache import JudgeCache


def open_provider(spec: ModelSpec, episode: Episode) -> Provider:
    """Return an agent's model."""
    if episode.stand_in:
        return episode.stand_in(spec)
    if spec.is_scripted:
        return ScriptedProvider(spec, scripted_steps(spec, episode), episode.noise.tool_names)
    return LiteLLMProvider(spec, Retries(episode.settings.retry_seconds, episode.wall_clock.refund))


def scripted_steps(spec: ModelSpec, episode: Episode, *, together: bool = False) -> Iterator[Step]:
    """Return what a scripted model plays. With `together`, the oracle makes all calls that are due in one step."""
    tool_calls = episode.trace.tool_calls
    if spec.name == "oracle":
        return Oracle(episode.verifier.reference, episode.world, tool_calls).steps(together=together)
    if script := script_of(spec):
        return script_steps(script.steps(episode.scenario.id, episode.trace.repeat), tool_calls)
    return idle_steps()


def open_judge(settings: EpisodeSettings, cache_path: Path) -> Judge | None:
    """Return the judge model, or None for the exact judge."""
    if settings.judge is None:
        return None
    provider = LiteLLMProvider(settings.judge, Retries(settings.retry_seconds), defaults={"temperature": 0})
    return Judge(provider, JudgeCache(cache_path))


def script_of(spec: ModelSpec) -> Script | None:
    """Return the script that a `script:FILE` model plays."""
    is_script = spec.name.startswith(SCRIPT_PREFIX)
    return load_script(Path(spec.name.removeprefix(SCRIPT_PREFIX)).expanduser()) if is_script else None
