"""Playing an episode with an A2A agent: each message is sent to it, and its requests are served until it answers."""

import asyncio
import threading
from collections.abc import Callable
from contextlib import ExitStack

from adapters.external.a2a.conversation import CANCEL_SECONDS, Conversation, Remote, TaskFailed
from adapters.external.protocols import VENDORS
from adapters.external.request_queue import QueuedToolCall, RequestQueue
from adapters.external.server import EpisodeServer
from are_core.base.redaction import redact
from are_core.episode.gateway import Gateway
from are_core.episode.toolbox import Toolbox
from are_core.errors import EpisodeOver


class A2aAgent:
    """One context with the remote agent, and one token, which holds until the episode ends."""

    def __init__(
        self, remote: Remote, server: EpisodeServer, tools: Toolbox, model: Gateway, instructions: str
    ) -> None:
        self._remote = remote
        self._server = server
        self._tools = tools
        self._model = model
        self._conversation = Conversation(remote)
        self._queue = RequestQueue(tools, instructions, on_listing=tools.restart_step_clock)
        self._abandon_task: Callable[[], None] = lambda: None
        tools.allow_own_model()
        stack = ExitStack()
        self._token = stack.enter_context(server.serving(self._queue))
        stack.callback(self._queue.close)
        stack.callback(lambda: self._abandon_task())
        tools.on_close(stack.close)

    def respond(self, message: str) -> str:
        has_ended = threading.Event()

        async def ask() -> str:
            try:
                return await self._conversation.ask(message, self._episode_data())
            finally:
                has_ended.set()

        def abandon() -> None:
            """Ask the agent to stop, and wait until that is sent: this process may be about to end."""
            answer.cancel()
            has_ended.wait(CANCEL_SECONDS)

        answer = asyncio.run_coroutine_threadsafe(ask(), self._server.loop)
        self._abandon_task = abandon
        try:
            for request in self._queue.requests(self._tools, until=answer):
                if isinstance(request, QueuedToolCall):
                    request.outcome.set_result(self._tools.call(request.name, request.arguments))
                else:
                    request.carry_out(self._model, self._queue.instructions)
        finally:
            abandon()
        if self._tools.is_closed:
            raise EpisodeOver
        try:
            return self._without_tokens(answer.result())
        except TaskFailed as failure:
            raise TaskFailed(redact(self._without_tokens(str(failure)))) from None

    def _episode_data(self) -> dict[str, str]:
        """A2A has no convention for handing over tools or a model, so these names are ours."""
        models = {f"{vendor.name.lower()}_base_url": self._server.origin + vendor.base_path for vendor in VENDORS}
        return {"mcp_url": self._server.mcp_url, **models, "token": self._token, "briefing": self._queue.instructions}

    def _without_tokens(self, text: str) -> str:
        for token in filter(None, [self._token, self._remote.token]):
            text = text.replace(token, "[redacted]")
        return text
