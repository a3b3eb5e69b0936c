"""An agent on the Anthropic SDK's tool runner, in process. Needs `anthropic`.

are run examples/scenarios --intercept --agent examples/agents/anthropic_agent.py:build
"""

from anthropic import Anthropic, beta_tool

client = Anthropic()


def build(tools, _model):
    def wrap(tool):
        def run(**arguments):
            return tools.call(tool.name, arguments).text_with_news

        return beta_tool(run, name=tool.name, description=tool.description, input_schema=tool.parameters)

    offered, history = [wrap(tool) for tool in tools], []

    def respond(message):
        history.append({"role": "user", "content": message})
        runner = client.beta.messages.tool_runner(
            model="claude-sonnet-4-5", max_tokens=4096, tools=offered, messages=list(history)
        )
        for reply in runner:
            history.append({"role": "assistant", "content": reply.content})
            history.extend(filter(None, [runner.generate_tool_call_response()]))
        return "".join(block.text for block in reply.content if block.type == "text")

    return respond
