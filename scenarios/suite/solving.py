"""Playing a built-in scenario with its template's reference solver."""

from dataclasses import dataclass

from are_core.episode.episode import Episode
from are_core.episode.gateway import Gateway
from are_core.episode.play import play_alone
from are_core.episode.settings import EpisodeSettings
from are_core.episode.toolbox import Toolbox
from are_core.models.provider import SCRIPT_PREFIX, Completion, ModelRequest, ModelSpec
from are_core.scenario.scenario import Scenario
from are_core.trace.trace import Trace, Usage
from scenarios.suite.augmentation import tool_names
from scenarios.suite.phone import Phone
from scenarios.suite.template import Template
from scenarios.suite.templates import templates_of


def solve(scenario: Scenario, settings: EpisodeSettings) -> Trace:
    """Return the solver's trace. Of the scenario, the solver is told only which template it is."""
    template = next(each for each in templates_of(scenario.capability) if each.name == scenario.cluster)
    episode = Episode(scenario, settings.model_copy(update={"time": "fixed"}), arm="solver", repeat=1)
    return play_alone(episode, lambda tools, model, _instructions: _Solver(template, tools, model), _Relay())


@dataclass(frozen=True)
class _Solver:
    template: Template
    tools: Toolbox
    model: Gateway

    def respond(self, message: str) -> str:
        phone = Phone(self.tools, self.model, tool_names(), message)
        [asked] = self.template.prompt.read_all([phone.request])
        return self.template.solve(phone, asked) or "All finished."


class _Relay:
    """A model that only repeats the notifications that the gateway shows it."""

    spec = ModelSpec(name=f"{SCRIPT_PREFIX}solver")

    def complete(self, request: ModelRequest) -> Completion:
        last = request.messages[-1]
        return Completion({"role": "assistant", "content": last["content"]}, Usage(), latency_seconds=0.0)
