"""An agent on Google's Agent Development Kit, as a command. Needs `google-adk` and `mcp`.

are run examples/scenarios --intercept --agent "cmd:python examples/agents/google_adk_agent.py"
"""

import asyncio
import os

from google.adk import Agent
from google.adk.runners import InMemoryRunner
from google.adk.tools.mcp_tool import McpToolset, StreamableHTTPConnectionParams


async def main() -> None:
    headers = {"Authorization": f"Bearer {os.environ['ARE_MCP_TOKEN']}"}
    address = StreamableHTTPConnectionParams(url=os.environ["ARE_MCP_URL"], headers=headers, timeout=600)
    agent = Agent(
        name="assistant",
        model="gemini-2.5-flash",
        instruction=lambda _context: os.environ["ARE_BRIEFING"],  # Braces in plain text would be taken for variables.
        tools=[McpToolset(connection_params=address)],
    )
    async with InMemoryRunner(agent) as runner:
        events = await runner.run_debug(os.environ["ARE_TASK"], quiet=True)
    print("".join(part.text or "" for part in events[-1].content.parts))


asyncio.run(main())
