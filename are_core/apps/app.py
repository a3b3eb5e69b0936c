"""The base of every app: a pydantic state, built on first use, and methods marked as tools."""

import random
from collections import Counter
from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import (
    Annotated,
    Any,
    ClassVar,
    Generic,
    Protocol,
    Self,
    TypeVar,
    cast,
    dataclass_transform,
    get_args,
    get_origin,
)

from pydantic import BaseModel, ConfigDict, Field
from pydantic.dataclasses import dataclass

from are_core.apps.stored_state import StoredState
from are_core.apps.tool import ToolSpec
from are_core.base.seeds import Seed
from are_core.errors import ToolError, shorten

StateT = TypeVar("StateT", bound=BaseModel)
AppT = TypeVar("AppT", bound="App[Any]")
Item = TypeVar("Item")

Timestamp = Annotated[float, Field(ge=-62_135_596_800, le=253_402_300_799)]
"""Unix seconds, in the years 1 to 9999."""


class Record(BaseModel):
    """Stored data. Unknown keys are ignored."""

    model_config = ConfigDict(defer_build=True)


@dataclass_transform(kw_only_default=True, field_specifiers=(Field,))
def strict_record(kind: type[Item]) -> type[Item]:
    """Mark stored data in which an unknown key is an error. A dataclass is built in half the time of a model."""
    return cast(type[Item], dataclass(kind, kw_only=True, config=ConfigDict(extra="forbid")))


class Phone(Protocol):
    """What an app sees of the world around it."""

    @property
    def now(self) -> float:
        """Simulated time, in Unix seconds."""

    @property
    def start_time(self) -> float:
        """When the scenario began."""

    @property
    def seed(self) -> Seed:
        """The source of all randomness."""

    @property
    def apps(self) -> Mapping[str, "App[Any]"]:
        """The installed apps by instance name."""


class App(Generic[StateT]):
    """One installed app.

    Attributes:
        State: The model of `app_state` in a scenario file, as given in `App[State]`.
        blank: The state of an app whose `app_state` is null.
        aliases: Other values of `class_name` that mean this class.
        tools: The methods marked `read`, `write` or `environment`, by name.
    """

    State: type[StateT]
    blank: ClassVar[Mapping[str, Any]] = {}
    aliases: ClassVar[tuple[str, ...]] = ()
    tools: ClassVar[dict[str, ToolSpec]] = {}

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        for base in vars(cls).get("__orig_bases__", ()):
            if get_origin(base) is App and "State" not in vars(cls):
                cls.State = get_args(base)[0]
        declared = {name: member.tool_spec for name, member in vars(cls).items() if hasattr(member, "tool_spec")}
        cls.tools = {**cls.tools, **declared}

    def __init__(self, name: str, stored: StoredState, phone: Phone) -> None:
        self.name = name
        self.phone = phone
        self._stored = stored
        self._draws: Counter[str] = Counter()

    @cached_property
    def state(self) -> StateT:
        """This episode's own copy of the state. Most episodes never touch most apps, so it is built late."""
        state: StateT = self._stored.build()
        return state

    def twin(self, name: str, state: StateT) -> Self:
        """Return another instance that works on a given state, and draws its ids under another name."""
        twin = type(self)(name, self._stored, self.phone)
        twin.state = state
        return twin

    def new_id(self, purpose: str = "id") -> str:
        """Return 32 hexadecimal digits that this app has not given out before."""
        return self.phone.seed.digest(*self._next(purpose))[:32]

    def new_random(self, purpose: str) -> random.Random:
        """Return a fresh random stream. The n-th one for a purpose is the same in every arm."""
        return self.phone.seed.random(*self._next(purpose))

    def neighbour(self, kind: type[AppT]) -> AppT:
        """Return the first installed app of a class."""
        for app in self.phone.apps.values():
            if isinstance(app, kind):
                return app
        raise ToolError(f"this needs a {kind.__name__} app, and the phone has none.")

    def _next(self, purpose: str) -> tuple[str, str, int]:
        self._draws[purpose] += 1
        return self.name, purpose, self._draws[purpose]


def find(records: Mapping[str, Item], record_id: str, what: str) -> Item:
    """Return a record, or raise a `ToolError` that names the id."""
    if record_id not in records:
        raise ToolError(f"there is no {what} with the id {shorten(record_id)!r}.")
    return records[record_id]


def page(items: Sequence[Item], offset: int, limit: int) -> tuple[list[Item], tuple[int, int]]:
    """Return one page and its range. Past the end the range is inverted, as in Gaia2."""
    end = min(offset + limit, len(items))
    return list(items[offset:end]), (offset, end)


def require_offset(offset: int, size: int) -> None:
    """Refuse an offset outside a list of this size."""
    if not 0 <= offset <= size:
        raise ToolError(f"offset must be between 0 and {size}, got {offset}.")


def contains(query: str, *texts: str | None) -> bool:
    """Tell whether any of the texts holds the query, ignoring case."""
    needle = query.lower()
    for text in texts:  # noqa: SIM110 - a generator for each record would double the time of a search
        if text is not None and needle in text.lower():
            return True
    return False
