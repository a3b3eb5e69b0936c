"""One A2A context: sending an agent messages, and waiting for its answers."""

import asyncio
import uuid
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache

import httpx
from a2a.client import A2ACardResolver, Client, ClientConfig, ClientFactory
from a2a.helpers import get_data_parts, get_text_parts, new_data_part, new_message, new_text_part
from a2a.types import AgentCard, CancelTaskRequest, GetTaskRequest, Part, Role, SendMessageRequest, Task, TaskState
from a2a.utils.constants import TransportProtocol
from a2a.utils.errors import A2AError

from are_core.base.json_text import encodable, json_text
from are_core.errors import InfraError, shorten

CANCEL_SECONDS = 2.0

_UNDER_WAY = (TaskState.TASK_STATE_SUBMITTED, TaskState.TASK_STATE_WORKING)
_FIRST_POLL_SECONDS, _LONGEST_POLL_SECONDS = 0.02, 0.25
# Only connecting is limited: an agent may take until the wall limit to answer.
_TIMEOUT = httpx.Timeout(None, connect=10)
_CARD_SECONDS = 30
# These come from what stands before an agent, such as a proxy, and say nothing of the agent.
_NOT_REACHED = (401, 403, 404, 407, 408, 429, 502, 503, 504)
_ssl_context = cache(httpx.create_ssl_context)


class TaskFailed(Exception):
    """An A2A agent answered with an error, or ended its task without completing it."""


@dataclass(frozen=True)
class Remote:
    """Where an agent is served, and the bearer token that it wants, if any."""

    url: httpx.URL
    token: str | None = field(repr=False)
    is_local: bool

    @property
    def name(self) -> str:
        return f"a2a:{self.url}"

    def http_client(self) -> httpx.AsyncClient:
        headers = {"Authorization": f"Bearer {self.token}"} if self.token else {}
        # No connection is kept: the agent's server may close one just as the next request is sent.
        limits = httpx.Limits(max_keepalive_connections=0)
        return httpx.AsyncClient(
            headers=headers, timeout=_TIMEOUT, limits=limits, verify=_ssl_context(), trust_env=not self.is_local
        )


class Conversation:
    """A context that no other agent or episode has. Each message is a new task, unless the last one asked for input."""

    def __init__(self, remote: Remote) -> None:
        self._remote = remote
        self._context_id = str(uuid.uuid4())
        self._open_task_id: str | None = None
        self._artifacts_read: set[tuple[str, str]] = set()
        self._card: AgentCard | None = None

    async def ask(self, text: str, data: Mapping[str, str]) -> str:
        """Send a message and return the answer. Raises `InfraError` or `TaskFailed`."""
        async with self._remote.http_client() as http:
            client = await self._connect(http)
            try:
                return await self._exchange(
                    client, [new_text_part(encodable(text)), new_data_part(encodable(dict(data)))]
                )
            except asyncio.CancelledError:
                await self._cancel_task(client)
                raise
            except A2AError as error:
                cause = error.__cause__
                is_refused = isinstance(cause, httpx.HTTPStatusError) and cause.response.status_code in _NOT_REACHED
                if is_refused or isinstance(cause, httpx.RequestError):
                    raise self._unreachable(error) from None
                raise TaskFailed(f"{type(error).__name__}: {error}") from None

    async def _connect(self, http: httpx.AsyncClient) -> Client:
        bindings: list[str] = [TransportProtocol.JSONRPC, TransportProtocol.HTTP_JSON]
        # Polling, unlike a call that blocks, gives a new task's id in time to cancel it.
        is_new = self._open_task_id is None
        config = ClientConfig(streaming=False, polling=is_new, httpx_client=http, supported_protocol_bindings=bindings)
        try:
            self._card = self._card or await self._fetch_card(http)
            return ClientFactory(config).create(self._card)
        except (A2AError, ValueError, httpx.InvalidURL) as error:
            raise self._unreachable(error) from None

    async def _fetch_card(self, http: httpx.AsyncClient) -> AgentCard:
        url = self._remote.url
        base, _, file = str(url).rpartition("/") if url.path.endswith(".json") else (str(url), "", None)
        card = await A2ACardResolver(http, base).get_agent_card(file, http_kwargs={"timeout": _CARD_SECONDS})
        # The episode's token goes only to the host that the user named. Cards often name another, such as 0.0.0.0.
        for interface in card.supported_interfaces:
            interface.url = str(url.copy_with(path=httpx.URL(interface.url).path))
        return card

    async def _exchange(self, client: Client, parts: list[Part]) -> str:
        message = new_message(parts, self._context_id, self._open_task_id, Role.ROLE_USER)
        (response,) = [each async for each in client.send_message(SendMessageRequest(message=message))]
        if response.HasField("message"):
            self._context_id, self._open_task_id = response.message.context_id or self._context_id, None
            return _text_of(list(response.message.parts))
        task, pause = response.task, _FIRST_POLL_SECONDS
        self._context_id, self._open_task_id = task.context_id or self._context_id, task.id
        while task.status.state in _UNDER_WAY:
            await asyncio.sleep(pause)
            task, pause = await client.get_task(GetTaskRequest(id=task.id)), min(pause * 2, _LONGEST_POLL_SECONDS)
        return self._answer_in(task)

    def _answer_in(self, task: Task) -> str:
        state, said = task.status.state, _text_of(list(task.status.message.parts))
        new = [each for each in task.artifacts if (task.id, each.artifact_id) not in self._artifacts_read]
        self._artifacts_read |= {(task.id, each.artifact_id) for each in new}
        # An artifact that was streamed holds its text in pieces.
        made = "\n\n".join(filter(None, (_text_of(list(each.parts), "") for each in new)))
        if state == TaskState.TASK_STATE_INPUT_REQUIRED:
            return "\n\n".join(filter(None, [made, said]))
        self._open_task_id = None
        if state == TaskState.TASK_STATE_COMPLETED:
            return made or said
        if state == TaskState.TASK_STATE_AUTH_REQUIRED:
            raise InfraError(f"The agent {self._remote.name} asks for authorisation. {shorten(said, 300)}".strip())
        raise TaskFailed(
            f"its task ended as {TaskState.Name(state).removeprefix('TASK_STATE_').lower()}. {said}".strip()
        )

    async def _cancel_task(self, client: Client) -> None:
        task_id, self._open_task_id = self._open_task_id, None
        if task_id:
            with suppress(A2AError, TimeoutError):
                await asyncio.wait_for(client.cancel_task(CancelTaskRequest(id=task_id)), CANCEL_SECONDS)

    def _unreachable(self, error: Exception) -> InfraError:
        return InfraError(f"The agent {self._remote.name} cannot be reached: {shorten(str(error), 300)}")


def _text_of(parts: list[Part], between: str = "\n") -> str:
    """Return the text of some parts, or their data as JSON if they have none."""
    return between.join(get_text_parts(parts)) or "\n".join(map(json_text, get_data_parts(parts)))
