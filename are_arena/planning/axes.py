"""The levels of a grid's axes as a user writes them: a model or an agent, by its name or with settings of its own."""

import os
from collections.abc import Mapping
from typing import Annotated, Any, TypeVar

from pydantic import AfterValidator, BeforeValidator, Field, JsonValue

from are_core.base.graphs import is_graph
from are_core.models.settings import ModelSettings

Item = TypeVar("Item")


def _listed(given: Any) -> Any:
    return list(given) if isinstance(given, list | tuple) else [given]


OneOrMany = Annotated[list[Item], BeforeValidator(_listed)]
Axis = Annotated[list[Item], Field(min_length=1), BeforeValidator(_listed)]


class ModelEntry(ModelSettings):
    """One level of a grid's model axis."""

    model: str = Field(min_length=1)
    name: str | None = Field(default=None, min_length=1)

    @property
    def label(self) -> str:
        return self.name or self.model


GivenModel = Annotated[
    ModelEntry, BeforeValidator(lambda given: given if isinstance(given, Mapping) else {"model": given})
]


def _by_folded_name(models: dict[str, Item]) -> dict[str, Item]:
    folded = {name.strip().casefold(): each for name, each in models.items()}
    if "" in folded or len(folded) < len(models):
        raise ValueError("each name should be given once, in any letter case, and none may be empty")
    return folded


def _agent(given: Any) -> Any:
    if isinstance(given, os.PathLike):
        return os.fspath(given)
    if not ((isinstance(given, str) and given.strip()) or is_graph(given) or callable(given)):
        raise ValueError("should be an adapter's name, a topology file, FILE.py:FACTORY, cmd:COMMAND or a2a:URL")
    return given


ModelFor = Annotated[dict[str, Axis[GivenModel]], AfterValidator(_by_folded_name)]
Ratios = OneOrMany[Annotated[float, Field(ge=0, le=1)]]


class AgentEntry(ModelSettings):
    """One level of a grid's agent axis.

    Attributes:
        model: Its own models, in place of the run's.
        node_models: For a team, a further axis for each node or group of nodes.
        model_for, a2a, a2a_agent, a2a_model: Its own, in place of the run's.
    """

    agent: Annotated[Any, AfterValidator(_agent)]
    name: str | None = Field(default=None, min_length=1)
    options: dict[str, JsonValue] = Field(default_factory=dict)
    instructions: str = ""
    model: OneOrMany[GivenModel] = Field(default_factory=list)
    node_models: dict[str, Axis[GivenModel]] = Field(default_factory=dict)
    model_for: ModelFor = Field(default_factory=dict)
    a2a: Ratios = Field(default_factory=list)
    a2a_agent: str | None = None
    a2a_model: OneOrMany[GivenModel] = Field(default_factory=list)


GivenAgent = Annotated[
    AgentEntry, BeforeValidator(lambda given: given if isinstance(given, Mapping) else {"agent": given})
]
