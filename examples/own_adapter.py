"""An adapter in its smallest form. docs/reference/stock-agents.md shows how to register one."""

from are_arena.adapter import Gateway, Toolbox


class PlanFirstAgent:
    """A tool-calling loop that asks the model to state a plan before it acts."""

    def __init__(self, tools: Toolbox, model: Gateway, instructions: str) -> None:
        self.tools = tools
        self.model = model
        self.history = [{"role": "system", "content": f"{instructions}\n\nState your plan beside your first call."}]

    def respond(self, message: str) -> str:
        self.history.append({"role": "user", "content": message})
        while True:
            reply = self.model.complete(self.history, [tool.schema for tool in self.tools])
            self.history.append(reply.as_message())
            if not reply.calls:
                return reply.text
            for call in reply.calls:
                result = self.tools.call(call.name, call.arguments)
                self.history.append({"role": "tool", "tool_call_id": call.id, "content": result.text})
