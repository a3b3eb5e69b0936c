"""One episode's connection to an MCP server."""

import base64
import binascii
import logging
import os
import sys
import tempfile
from collections.abc import AsyncIterator, Mapping
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from functools import partial
from pathlib import Path
from typing import Any, TextIO, cast

import httpx2
import mcp_types as types
import orjson
from mcp import Client
from mcp.client.stdio import StdioServerParameters, stdio_client
from mcp.client.streamable_http import streamable_http_client
from mcp.shared.exceptions import ConnectionClosedError, MCPError

from are_core.apps.tool import ToolSpec
from are_core.base import supervisor
from are_core.base.json_text import encodable, is_too_deep, json_text
from are_core.errors import InfraError, ToolError, shorten, unknown
from are_core.real_apps.connection import Connection
from are_core.real_apps.declarations import McpServer
from are_core.real_apps.mcp_app import McpApp, ServerSignature, ServerTool, mcp_class, read_only_tools
from are_core.real_apps.mcp_schemas import plain_names, plain_parameters, room_after

MAX_RESULT_CHARACTERS = 100_000

_START_SECONDS = 60.0
_MAX_TOOL_PAGES = 100
_MAX_IMAGES_IN_A_RESULT = 20
_STDERR_BYTES = 1000

# What goes wrong is in the episode's record. Without a handler, the SDK would also print tracebacks.
logging.getLogger("mcp").addHandler(logging.NullHandler())


class McpConnection:
    """Starts or reaches a server at once.

    Args:
        folder: Where its command runs.
    """

    def __init__(self, name: str, server: McpServer, folder: Path) -> None:
        self._name = name
        self._server = server
        self._secrets = {each: os.environ[each].strip() for each in server.needed_variables}
        self._stderr = tempfile.TemporaryFile("a+b")  # noqa: SIM115 - closed by `close`
        self._connection = Connection(f"The MCP server {name}", self._client(folder), self._last_words)

    def app_class(self, expected: Mapping[str, ToolSpec]) -> type[McpApp]:
        """Return an app with the server's tools. Raises `InfraError`.

        Args:
            expected: The tools that the oracle uses. One that it counts as a write is one, whatever the server says.
        """
        seconds = max(self._server.timeout, _START_SECONDS)
        self._connection.await_opening(seconds)
        listed = {tool.name: tool for tool in self._connection.call(_list_tools, seconds)}
        names = plain_names(listed, room_after(self._name))
        reads = read_only_tools(self._name, self._server)
        for function in sorted((reads | expected.keys()) - names.keys()):
            raise InfraError(f"The scenario names a tool that {self._name} lacks: {unknown('tool', function, names)}")
        tools: dict[str, ToolSpec] = {}
        for function, tool in ((function, listed[name]) for function, name in names.items()):
            is_marked = bool(tool.annotations and tool.annotations.read_only_hint) and function not in expected
            schema, parameters = plain_parameters(encodable(tool.input_schema))
            tools[function] = ServerTool(
                partial(self._call, tool.name, parameters),
                writes=not (is_marked or function in reads),
                for_agent=True,
                given=ServerSignature(encodable((tool.description or tool.title or tool.name).strip()), schema),
            )
        return mcp_class(self._name, tools)

    def close(self) -> None:
        self._connection.close()
        self._stderr.close()

    @asynccontextmanager
    async def _client(self, folder: Path) -> AsyncIterator[Client]:
        server = self._server
        async with AsyncExitStack() as stack:
            if server.url:
                headers = {"Authorization": f"Bearer {self._secrets[server.token_env]}"} if server.token_env else {}
                http = httpx2.AsyncClient(headers=headers, timeout=httpx2.Timeout(None, connect=_START_SECONDS))
                transport = streamable_http_client(server.url, http_client=await stack.enter_async_context(http))
            else:
                # The supervisor ends all that the server starts, even if this process is killed.
                kept = StdioServerParameters(
                    command=sys.executable,
                    args=["-P", supervisor.__file__, str(os.getpid()), json_text(server.env), *server.command],
                    env=self._secrets,
                    cwd=folder,
                )
                transport = stdio_client(kept, errlog=cast(TextIO, self._stderr))
            yield await stack.enter_async_context(Client(transport, validate_tool_results=False))

    def _call(self, tool: str, parameters: Mapping[str, str], app: McpApp, /, **arguments: Any) -> Any:
        async def call(client: Client) -> types.CallToolResult:
            try:
                return await client.call_tool(tool, {parameters.get(name, name): arguments[name] for name in arguments})
            except ConnectionClosedError:
                raise
            except MCPError as error:
                # A refused call and a gateway before a dead server look alike, but only a live server lists its tools.
                await client.list_tools(cache_mode="bypass")
                raise ToolError(self._cleaned(str(error))) from None

        result = self._connection.call(call, self._server.timeout)
        texts = [_as_text(block, app.pictures) for block in result.content]
        if result.structured_content is not None and not any(block.type == "text" for block in result.content):
            texts.insert(0, json_text(result.structured_content))
        if result.is_error:
            raise ToolError(self._cleaned("\n".join(texts)) or "the tool failed, and gave no reason.")
        if sum(map(len, texts)) > MAX_RESULT_CHARACTERS:
            texts = ["\n".join(texts)]
        values = [_as_value(self._cleaned(text)) for text in texts]
        return values[0] if len(values) == 1 else values or None

    def _cleaned(self, text: str) -> str:
        for secret in self._secrets.values():
            text = text.replace(secret, "[redacted]") if len(secret) >= 8 else text
        if (extra := len(text) - MAX_RESULT_CHARACTERS) > 0:
            text = f"{text[:MAX_RESULT_CHARACTERS]} [{extra} more characters were cut]"
        return str(encodable(text))

    def _last_words(self) -> str:
        with suppress(OSError, ValueError):
            self._stderr.seek(max(self._stderr.seek(0, os.SEEK_END) - 10 * _STDERR_BYTES, 0))
            if text := " ".join(self._cleaned(self._stderr.read().decode(errors="replace")).split()):
                return f"Its standard error ends: {text[-_STDERR_BYTES:]}"
        return ""


async def _list_tools(client: Client) -> list[types.Tool]:
    tools: list[types.Tool] = []
    cursor = None
    for _page in range(_MAX_TOOL_PAGES):
        listed = await client.list_tools(cursor=cursor)
        tools += listed.tools
        if not (cursor := listed.next_cursor):
            break
    return tools


def _as_text(block: types.ContentBlock, pictures: list[bytes]) -> str:
    """Agents read text alone, so that a framework that could pass on an image has no advantage."""
    content = block.resource if isinstance(block, types.EmbeddedResource) else block
    if isinstance(content, types.TextContent | types.TextResourceContents):
        return content.text
    if isinstance(content, types.ResourceLink):
        return f"[a link to {content.uri}]"
    kind = shorten(content.mime_type or "unknown type", 60)
    if kind.startswith("image/") and len(pictures) < _MAX_IMAGES_IN_A_RESULT:
        with suppress(binascii.Error, ValueError):
            pictures.append(
                base64.b64decode(content.blob if isinstance(content, types.BlobResourceContents) else content.data)
            )
    return f"[{'an image' if kind.startswith('image/') else 'data'} ({kind}), which cannot be shown to you]"


def _as_value(text: str) -> Any:
    """Most servers write JSON as text, and generated code wants it as data."""
    with suppress(orjson.JSONDecodeError):
        if isinstance(value := orjson.loads(text), dict | list) and not is_too_deep(value):
            return value
    return text
