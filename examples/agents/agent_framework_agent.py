"""An agent on Microsoft Agent Framework, as a command. Needs `agent-framework-openai`, `mcp` and `tenacity`.

are run examples/scenarios --agent "cmd:python examples/agents/agent_framework_agent.py"
"""

import asyncio
import os

from agent_framework import Agent, MCPStreamableHTTPTool
from agent_framework.openai import OpenAIChatClient


async def main() -> None:
    headers = {"Authorization": f"Bearer {os.environ['ARE_MCP_TOKEN']}"}
    phone = MCPStreamableHTTPTool("phone", os.environ["ARE_MCP_URL"], static_headers=headers, load_prompts=False)
    # By default, the run would end after 40 rounds of tools, or three errors in a row.
    limits = {"max_iterations": 1000, "max_consecutive_errors_per_request": 1000}
    client = OpenAIChatClient(model="are-arena", function_invocation_configuration=limits)
    async with Agent(client, instructions=os.environ["ARE_BRIEFING"], tools=phone) as agent:
        print((await agent.run(os.environ["ARE_TASK"])).text)


asyncio.run(main())
