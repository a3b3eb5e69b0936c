"""An agent that is a function of the message, and what the frameworks' agents share with it."""

from collections.abc import Callable
from typing import Any

from adapters.accessors import giving
from adapters.wording import answer_text
from are_core.episode.gateway import Gateway
from are_core.episode.toolbox import Toolbox


class Driver:
    """Builds a user's agent and hands it each message. A subclass adds one framework's tools, model and agents."""

    accepted = "a function of the message, or an object with respond(message)"
    framework: str | None = None
    """Its name, if the driver can tell the members of the framework's teams apart."""

    def __init__(self, tools: Toolbox, model: Gateway, build: Callable[[Any, Any], Any]) -> None:
        self._toolbox = tools
        self._members = model.members
        if self.framework:
            self._members.follow(self.framework)
        self._given = self.native(tools, model)
        with giving(self._given):
            built = tools.result_of(build(*self._given))
        respond = self.adopt(built) or getattr(built, "respond", built)
        if not callable(respond):
            raise TypeError(
                f"the factory returned {type(built).__name__}. It should return {self.accepted}. To be given another "
                'framework\'s tools and model, decorate it with are_arena.agents.agent_factory("FRAMEWORK").'
            )
        self._respond: Callable[[str], Any] = respond

    def native(self, tools: Toolbox, model: Gateway) -> tuple[Any, Any]:
        """Return the tools and the model as the framework takes them."""
        return tools, model

    def adopt(self, built: Any) -> Callable[[str], Any] | None:
        """Return what runs one of the framework's own agents on a message; None if `built` is not one."""
        return None

    def text_of(self, answer: Any) -> str:
        """Return the text of a final answer."""
        return answer_text(answer)

    def respond(self, message: str) -> str:
        with self._members.active(), giving(self._given):
            return self.text_of(self._toolbox.result_of(self._respond(message)))
