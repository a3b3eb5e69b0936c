"""An AutoGen agent or team from its JSON form, as `dump_component` and AutoGen Studio write it."""

import warnings
from collections.abc import Callable
from functools import partial
from typing import Any

from autogen_agentchat.base import ChatAgent, Team
from autogen_core import Component, ComponentLoader
from autogen_core.tools import StaticStreamWorkbench
from pydantic import BaseModel, ValidationError

from adapters.accessors import episode_model, episode_tools, giving
from adapters.autogen.gateways import GatewayClient
from adapters.json_agents import providers_in
from are_core.base.redaction import redact
from are_core.episode.model_choice import SHAPES_THE_REPLY
from are_core.errors import InputError, describe_exception, describe_invalid, shorten

# What AutoGen's clients send with each request. The rest of their settings say how to reach a server.
_CREATE_ARGS = SHAPES_THE_REPLY | {
    *("temperature", "top_p", "top_k", "max_tokens", "seed", "frequency_penalty", "presence_penalty", "logit_bias"),
    *("reasoning_effort", "thinking", "stop_sequences", "options"),
}


class _Asked(BaseModel):
    model: str | None = None
    create_args: dict[str, Any]


class RunModel(GatewayClient, Component[_Asked]):
    """Stands in a component for each of its model clients."""

    component_type = "model"
    component_config_schema = _Asked

    @classmethod
    def _from_config(cls, config: _Asked) -> Any:
        return episode_model().for_model(config.model, **config.create_args)


class EpisodeWorkbench(StaticStreamWorkbench):
    """Stands in a component for the episode's tools."""

    @classmethod
    def _from_config(cls, config: Any) -> Any:
        return StaticStreamWorkbench(episode_tools())


def component_factory(place: str, component: dict[str, Any]) -> Callable[[Any, Any], Any]:
    """Check a component by building it once, and return what builds it for an episode. Raises `InputError`."""
    classes = {name.rpartition(".")[2] for name in providers_in(component)}
    if "UserProxyAgent" in classes:
        raise InputError(
            f"{place}: a UserProxyAgent waits for a keyboard. Remove it: the team's answer goes to the user."
        )
    if "AssistantAgent" not in classes:
        raise InputError(f"{place}: has no AssistantAgent, so nobody could be given the episode's tools.")
    build = partial(_build, _rewired(component))
    try:
        built = build([], GatewayClient(None))  # type: ignore[arg-type]
    except Exception as error:
        problem = describe_invalid(error) if isinstance(error, ValidationError) else describe_exception(error)
        raise InputError(redact(f"{place}: AutoGen cannot load it: {shorten(problem, 500)}")) from error
    if not isinstance(built, ChatAgent | Team):
        raise InputError(f"{place}: is a {type(built).__name__}. Expected an agent or a team.")
    return build


def _build(component: dict[str, Any], tools: Any, model: Any) -> Any:
    with giving((tools, model)), warnings.catch_warnings():
        # That a tool's source code is run is what the user has asked for.
        warnings.filterwarnings("ignore", r"\s*.*SECURITY WARNING")
        return ComponentLoader.load_component(component, object)


def _rewired(value: Any, key: str = "") -> Any:
    """Return a copy in which every model client is the run's, and every assistant also has the episode's tools."""
    if isinstance(value, list):
        return [_rewired(each) for each in value]
    if not isinstance(value, dict):
        return value
    if "provider" in value and (key == "model_client" or value.get("component_type") == "model"):
        given = value["config"] if isinstance(value.get("config"), dict) else {}
        asked = {name: each for name, each in given.items() if name in _CREATE_ARGS}
        return _component(f"{__name__}.{RunModel.__name__}", model=given.get("model"), create_args=asked)
    copy = {name: _rewired(each, name) for name, each in value.items()}
    if str(copy.get("provider")).endswith(".AssistantAgent") and isinstance(config := copy.get("config"), dict):
        own = config.get("workbench") or []
        benches = list(own) if isinstance(own, list) else [own]
        # An assistant takes tools or workbenches, not both.
        if tools := config.pop("tools", None):
            benches.append(_component("autogen_core.tools.StaticStreamWorkbench", tools=tools))
        config["workbench"] = [*benches, _component(f"{__name__}.{EpisodeWorkbench.__name__}")]
        # AutoGen refuses the first version, which differs from its own only in these two keys.
        copy.pop("component_version", None)
    return copy


def _component(provider: str, **config: Any) -> dict[str, Any]:
    return {"provider": provider, "config": config}
