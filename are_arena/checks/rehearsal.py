"""Playing a scenario with agents whose outcome is known, through the same episode and verifier as any run."""

from adapters.registry import load_adapter
from are_arena.providers import open_provider
from are_core.episode.agent import Adapter
from are_core.episode.episode import Episode
from are_core.episode.play import play_alone
from are_core.episode.settings import EpisodeSettings
from are_core.errors import InputError
from are_core.models.provider import ModelSpec
from are_core.scenario.scenario import Scenario
from are_core.trace.trace import Trace

_EMPTY_CLAIM = "Done."


class _Pretender:
    """Does nothing, and says that it is done."""

    def __init__(self, *_given: object, **_named: object) -> None:
        pass

    def respond(self, message: str) -> str:
        return _EMPTY_CLAIM


def rehearse(scenario: Scenario) -> list[str]:
    """Raise an `InputError` unless the oracle passes and the idle model fails. Returns warnings."""
    oracle = _play(scenario, load_adapter("react"), "oracle")
    if oracle.status != "passed":
        failure = oracle.verdict.failure.message if oracle.verdict and oracle.verdict.failure else oracle.stop_detail
        raise InputError(f"{scenario.origin}: its oracle fails as an agent ({oracle.stop_reason}): {failure}")
    if _play(scenario, load_adapter("react"), "idle").status == "passed":
        raise InputError(f"{scenario.origin}: an idle agent passes. Expect an action of it.")
    if _play(scenario, _Pretender, "idle").status == "passed":
        return [f"{scenario.origin}: an agent passes that does nothing but reply {_EMPTY_CLAIM!r}"]
    return []


def _play(scenario: Scenario, adapter: Adapter, model: str) -> Trace:
    episode = Episode(scenario, EpisodeSettings(time="fixed"), arm=model, repeat=1)
    return play_alone(episode, adapter, open_provider(ModelSpec(name=model), episode))
