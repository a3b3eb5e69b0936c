"""Playing an episode with a command: each message starts it, and what it prints is its answer."""

import threading
from collections.abc import Sequence
from dataclasses import dataclass

from adapters.external.environment import inherited_variables, model_variables, passed_secrets
from adapters.external.process import Process
from adapters.external.recap import Recap
from adapters.external.request_queue import QueuedToolCall, RequestQueue
from adapters.external.server import EpisodeServer
from are_core.base.redaction import redact
from are_core.episode.gateway import Gateway
from are_core.episode.toolbox import Toolbox
from are_core.errors import EpisodeOver, InfraError, shorten


class CommandFailed(Exception):
    """An agent's command ended with a status other than 0."""


@dataclass(frozen=True)
class Command:
    """A command that has been checked, and the server that it will call."""

    name: str
    words: Sequence[str]
    pass_env: Sequence[str]
    server: EpisodeServer


class CommandAgent:
    """Runs the command, and carries out its requests until it exits or the episode ends."""

    def __init__(self, command: Command, tools: Toolbox, model: Gateway, instructions: str) -> None:
        self._command = command
        self._tools = tools
        self._model = model
        self._instructions = instructions
        self._recap = Recap()
        self._process: Process | None = None
        self._starting = threading.Lock()
        tools.allow_own_model()
        tools.on_close(self._end_process)

    def respond(self, message: str) -> str:
        queue = RequestQueue(self._tools, self._instructions, on_listing=self._tools.restart_step_clock)
        with self._command.server.serving(queue) as token:
            process = self._start(message, queue, token)
            self._recap.add_message(message)
            try:
                for request in queue.requests(self._tools):
                    if isinstance(request, QueuedToolCall):
                        self._call_tool(request)
                    else:
                        request.carry_out(self._model, self._instructions)
            finally:
                process.end()
                queue.close()
        if self._tools.is_closed:
            raise EpisodeOver
        if process.status != 0:
            raise _failure(process.status, self._without_secrets(process.stderr.text(), token))
        answer = self._without_secrets(process.stdout.text(), token)
        self._recap.add_answer(answer)
        return answer

    def _start(self, message: str, queue: RequestQueue, token: str) -> Process:
        command = self._command
        variables = inherited_variables(command.pass_env) | {
            "ARE_TASK": self._recap.task_for_variable(message),
            "ARE_BRIEFING": self._instructions.replace("\0", ""),
            "ARE_MCP_URL": command.server.mcp_url,
            "ARE_MCP_TOKEN": token,
            **model_variables(command.server.origin, token, command.pass_env, intercept=self._model.intercepts),
        }
        with self._starting:
            if self._tools.is_closed:
                raise EpisodeOver
            try:
                self._process = Process(command.words, variables, self._recap.task(message), on_exit=queue.close)
            except OSError as error:
                raise InfraError(f"No process could be started for the agent: {error}.") from None
            return self._process

    def _end_process(self) -> None:
        with self._starting:
            if self._process is not None:
                self._process.end()

    def _call_tool(self, request: QueuedToolCall) -> None:
        result = self._tools.call(request.name, request.arguments)
        self._recap.add_call(request.name, request.arguments, result.text, result.news)
        request.outcome.set_result(result)

    def _without_secrets(self, text: str, token: str) -> str:
        for secret in (token, *passed_secrets(self._command.pass_env)):
            text = text.replace(secret, "[redacted]")
        return text


def _failure(status: int | None, stderr: str) -> CommandFailed:
    last_line = shorten(redact(stderr).rpartition("\n")[2], 300)
    failure = CommandFailed(f"exit status {status}. {last_line}".strip())
    failure.add_note(f"The end of its standard error:\n{stderr or '(empty)'}")
    return failure
