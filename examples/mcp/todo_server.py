"""An MCP server with a to-do list, over stdio. It knows nothing of ARE Arena."""

from mcp.server.mcpserver import MCPServer
from mcp_types import ToolAnnotations

server = MCPServer("todo")
tasks = {1: "Renew the passport", 2: "Water the ferns"}


@server.tool(annotations=ToolAnnotations(read_only_hint=True))
def list_tasks() -> dict[int, str]:
    """List the open tasks by their numbers."""
    return tasks


@server.tool()
def finish_task(number: int) -> str:
    """Tick off a task."""
    return f"Finished: {tasks.pop(number)}"


server.run()
