"""An agent behind the A2A protocol. Needs `a2a-sdk[http-server]`, `uvicorn` and `pydantic-ai-slim[mcp,openai]`.

python examples/agents/a2a_agent.py
are run examples/scenarios --agent a2a:http://127.0.0.1:9999
"""

import uvicorn
from a2a.helpers import get_data_parts, new_task_from_user_message, new_text_part
from a2a.server.agent_execution import AgentExecutor
from a2a.server.request_handlers import DefaultRequestHandler
from a2a.server.routes import create_agent_card_routes, create_jsonrpc_routes
from a2a.server.tasks import InMemoryTaskStore, TaskUpdater
from a2a.types import AgentCard, AgentInterface
from pydantic_ai import Agent, UsageLimits
from pydantic_ai.mcp import MCPToolset
from pydantic_ai.models.openai import OpenAIResponsesModel
from pydantic_ai.providers.openai import OpenAIProvider
from starlette.applications import Starlette


class Assistant(AgentExecutor):
    def __init__(self):
        self.histories = {}

    async def execute(self, context, event_queue):
        await event_queue.enqueue_event(new_task_from_user_message(context.message))
        (episode,) = get_data_parts(context.message.parts)
        headers = {"Authorization": f"Bearer {episode['token']}"}
        phone = MCPToolset(episode["mcp_url"], headers=headers, tool_error_behavior="failed")
        provider = OpenAIProvider(episode["openai_base_url"], episode["token"])
        model = OpenAIResponsesModel("are-arena", provider=provider)
        # Later turns and notifications come in the same context, and no two episodes share one.
        result = await Agent(model, instructions=episode["briefing"], toolsets=[phone]).run(
            context.get_user_input(),
            message_history=self.histories.get(context.context_id),
            usage_limits=UsageLimits(request_limit=None),
        )
        self.histories[context.context_id] = result.all_messages()
        task = TaskUpdater(event_queue, context.task_id, context.context_id)
        await task.complete(task.new_agent_message([new_text_part(result.output)]))

    async def cancel(self, context, event_queue):
        await TaskUpdater(event_queue, context.task_id, context.context_id).cancel()


interface = AgentInterface(url="http://127.0.0.1:9999/", protocol_binding="JSONRPC", protocol_version="1.0")
card = AgentCard(name="Assistant", description="Works a phone.", version="1", supported_interfaces=[interface])
handler = DefaultRequestHandler(Assistant(), InMemoryTaskStore(), card)
app = Starlette(routes=[*create_agent_card_routes(card), *create_jsonrpc_routes(handler, "/")])

if __name__ == "__main__":
    uvicorn.run(app, host="127.0.0.1", port=9999)
