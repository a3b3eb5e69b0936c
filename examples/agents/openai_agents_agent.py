"""An agent on the OpenAI Agents SDK, as a command. Needs `openai-agents`.

are run examples/scenarios --agent "cmd:python examples/agents/openai_agents_agent.py"
"""

import asyncio
import os

from agents import Agent, Runner
from agents.mcp import MCPServerStreamableHttp


async def main() -> None:
    address = {"url": os.environ["ARE_MCP_URL"], "headers": {"Authorization": f"Bearer {os.environ['ARE_MCP_TOKEN']}"}}
    async with MCPServerStreamableHttp(address, cache_tools_list=True, client_session_timeout_seconds=None) as phone:
        agent = Agent(name="assistant", instructions=os.environ["ARE_BRIEFING"], mcp_servers=[phone])
        result = await Runner.run(agent, os.environ["ARE_TASK"], max_turns=1000)
    print(result.final_output)


asyncio.run(main())
