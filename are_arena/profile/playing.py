"""Playing a probe with any arm, with no key and no run folder."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from tempfile import TemporaryDirectory

from agent2agent.topology import Topology
from are_arena.arms import Arm
from are_arena.execution.job import Job
from are_arena.profile.probes import MARK, SCENARIO_ID, Probe, document
from are_arena.providers import Providers
from are_arena.store.rows import EpisodeResult
from are_core.base.json_text import dump_json, json_text
from are_core.episode.episode import Episode
from are_core.episode.settings import EpisodeSettings, Limits
from are_core.models.provider import SCRIPT_PREFIX, Completion, ModelRequest, ModelSpec, Provider, ProviderFactory
from are_core.trace.trace import Trace

_LIMITS = Limits(wall_seconds=120)


def play(arm: Arm, probe: Probe, run: Callable[[Job], EpisodeResult], apps: list[str] | None = None) -> Trace:
    """Return the trace of an arm whose every model plays the probe, at one simulated second a call."""
    with TemporaryDirectory() as folder:
        script = Path(folder, "probe.jsonl")
        steps = [step.model_dump(exclude_defaults=True) for step in probe.steps]
        script.write_bytes(dump_json({"scenario_id": SCENARIO_ID, "calls": steps}))
        settings = EpisodeSettings(time="fixed", limits=_LIMITS, apps=apps, intercept=arm.settings.intercept)
        scripted = arm.model_copy(update={"model": ModelSpec(name=f"{SCRIPT_PREFIX}{script}"), "settings": settings})
        result = run(Job(document(), "execution", scripted, 1, 1, _ProbeModels(probe.verbatim), has_report=False))
    trace = Trace.model_validate_json(result.files[result.row.trace])
    for call in trace.model_calls:
        call.model = "probe"  # Its name held the temporary folder's.
    return trace


@dataclass(frozen=True)
class _ProbeModels:
    verbatim: str | None

    def judge(self, settings: EpisodeSettings) -> None:
        return None

    def providers(self, episode: Episode, topology: Topology | None) -> ProviderFactory:
        scripted, text = Providers(episode, topology), self.verbatim
        return scripted if text is None else lambda spec: _Verbatim(scripted(spec), text)


class _Verbatim:
    """Gives a text in place of the marked reply."""

    def __init__(self, scripted: Provider, text: str) -> None:
        self.spec = scripted.spec
        self._scripted = scripted
        self._text = text

    def complete(self, request: ModelRequest) -> Completion:
        completion = self._scripted.complete(request)
        if MARK not in json_text(completion.message):
            return completion
        return replace(completion, message={"role": "assistant", "content": self._text}, finish_reason="stop")
