"""An agent on Pydantic AI, which has no adapter here. It brings its own MCP client and its own OpenAI client.

pip install "pydantic-ai-slim[mcp,openai]"
are run examples/scenarios --agent "cmd:python examples/agents/pydantic_ai_agent.py"
"""

import os

from pydantic_ai import Agent, UsageLimits
from pydantic_ai.mcp import MCPToolset

phone = MCPToolset(
    os.environ["ARE_MCP_URL"],
    headers={"Authorization": f"Bearer {os.environ['ARE_MCP_TOKEN']}"},
    tool_error_behavior="failed",  # By default, a tool's second error would end the run.
)
# The client reads OPENAI_BASE_URL and OPENAI_API_KEY, so the model is the run's.
agent = Agent("openai:are-arena", instructions=os.environ["ARE_BRIEFING"], toolsets=[phone])

result = agent.run_sync(os.environ["ARE_TASK"], usage_limits=UsageLimits(request_limit=None))
print(result.output)
