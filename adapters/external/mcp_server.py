"""An episode's tools as an MCP server, for any transport."""

import asyncio
from typing import Any

import mcp_types as types
from mcp.server.context import ServerRequestContext
from mcp.server.lowlevel import Server
from mcp.server.stdio import stdio_server

from adapters.external.request_queue import QueuedToolCall, RequestQueue
from are_core.episode.toolbox import ToolResult

_Context = ServerRequestContext[Any]
_TOO_LATE = ToolResult("Error: the episode is over.", failed=True)


def mcp_server(queue: RequestQueue) -> Server[Any]:
    """Return a server that lists the queue's tools and runs them there."""
    listed = [
        types.Tool(name=tool.name, description=tool.description, input_schema=tool.parameters) for tool in queue.tools
    ]

    async def list_tools(_context: _Context, _params: object) -> types.ListToolsResult:
        queue.note_listing()
        return types.ListToolsResult(tools=listed)

    async def call_tool(_context: _Context, params: types.CallToolRequestParams) -> types.CallToolResult:
        request = queue.submit(QueuedToolCall(params.name, params.arguments or {}))
        result = await asyncio.wrap_future(request.outcome) or _TOO_LATE
        # One block, notifications included: many clients show their model only the first.
        return types.CallToolResult(content=[types.TextContent(text=result.text_with_news)], is_error=result.failed)

    return Server(
        "are-arena",
        instructions=queue.instructions,
        on_list_tools=list_tools,
        on_call_tool=call_tool,
        get_tool_input_schema=lambda _name: None,
    )


def serve_stdio(queue: RequestQueue) -> None:
    """Serve on standard input and output until the client closes them, and then close the queue."""
    server = mcp_server(queue)

    async def serve() -> None:
        async with stdio_server() as (reading, writing):
            await server.run(reading, writing, server.create_initialization_options())

    try:
        asyncio.run(serve())
    finally:
        queue.close()
