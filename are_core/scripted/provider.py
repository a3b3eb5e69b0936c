"""A model that answers each request with the next step of a script."""

from collections.abc import Callable, Collection, Iterator, Sequence

from are_core.episode.episode import Episode
from are_core.models.provider import Completion, ModelRequest, ModelSpec, estimate_usage
from are_core.scripted.dialect import Dialect, dialect_of
from are_core.scripted.handoffs import HandoffRouter, Router
from are_core.scripted.script import DEFAULT_LATENCY_SECONDS, Entry, Step


class ScriptedProvider:
    """Plays steps for one agent, in the dialect that each request expects.

    Args:
        tools: The agent's tools, by the names that the steps use. By default, all that the episode offers.
        router: Makes what leads the steps to the agent's members. By default, they are found from the requests alone.
    """

    def __init__(
        self,
        spec: ModelSpec,
        steps: Iterator[Step],
        episode: Episode,
        dialects: Sequence[Dialect] = (),
        tools: Collection[str] | None = None,
        router: Callable[[Iterator[Step]], Router] | None = None,
    ) -> None:
        self.spec = spec
        tools = {each.name for each in episode.tools} if tools is None else tools
        self._router = router(steps) if router else HandoffRouter(steps, episode, tools)
        self._dialects = dialects
        self._tool_names = episode.noise.tool_names
        self._replies = 0

    def complete(self, request: ModelRequest) -> Completion:
        """Play the next step. Raises `ScriptEnded` when there is none."""
        dialect = dialect_of(request, self._dialects)
        step = self._router.next_step(request, dialect)
        self._replies += 1
        message = dialect.write([self._renamed(entry) for entry in step], request, self._replies)
        latency = max((entry.latency for entry in step if entry.latency is not None), default=DEFAULT_LATENCY_SECONDS)
        finish_reason = "tool_calls" if message.get("tool_calls") else "stop"
        return Completion(message, estimate_usage(request, message), latency, finish_reason)

    def _renamed(self, entry: Entry) -> Entry:
        """Call a tool by the name that noise has given it."""
        new_name = self._tool_names.get(entry.tool or "")
        return entry.model_copy(update={"tool": new_name}) if new_name else entry
