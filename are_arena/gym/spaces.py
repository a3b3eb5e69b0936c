"""The environment's spaces. Gymnasium's own `Text` has a fixed alphabet and length, and real text has not."""

from collections.abc import Mapping, Sequence
from typing import Any

from gymnasium import Space


class _Unbounded(Space[Any]):
    @property
    def is_np_flattenable(self) -> bool:
        return False

    def __eq__(self, other: object) -> bool:
        return type(other) is type(self)

    def __repr__(self) -> str:
        return f"{type(self).__name__}()"


class AnyText(_Unbounded):
    """Every string."""

    def sample(self, mask: Any = None, probability: Any = None) -> str:
        return self.np_random.bytes(8).hex()

    def contains(self, x: Any) -> bool:
        return isinstance(x, str)


class ToolCalls(_Unbounded):
    """Every well-formed call, whether or not a tool would take it. A sample calls a real tool with no arguments."""

    def __init__(self, tools: Sequence[str]) -> None:
        super().__init__()
        self._tools = tools

    def sample(self, mask: Any = None, probability: Any = None) -> dict[str, Any]:
        return {"tool": self._tools[int(self.np_random.integers(len(self._tools)))], "args": {}}

    def contains(self, x: Any) -> bool:
        return (
            isinstance(x, Mapping)
            and x.keys() <= {"tool", "args"}
            and isinstance(x.get("tool"), str)
            and isinstance(x.get("args"), Mapping | str | None)
        )
