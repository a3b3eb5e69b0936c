"""A light supervisor over strong workers, in LangGraph, each on a `ChatOpenAI` of its own.

are run examples/scenarios --intercept --agent examples/agents/light_supervisor.py:build --judge exact \
    --model openai/gpt-5.4-mini --model-for gpt-5.4=openai/gpt-5.4
"""

from langchain.agents import create_agent
from langchain_core.tools import tool
from langchain_openai import ChatOpenAI

light, strong = ChatOpenAI(model="gpt-5.4-mini"), ChatOpenAI(model="gpt-5.4")


def build(tools, _model):
    own = [each for each in tools if each.name.startswith(("AgentUserInterface", "SystemApp"))]
    apps = [each for each in tools if each not in own]

    @tool
    def ask_worker(task: str) -> str:
        """Give a task to a new worker, who has the phone's apps and knows only what the task says."""
        worker = create_agent(strong, apps, system_prompt="Do the task, and report what you did and found.")
        return worker.invoke({"messages": [task]})["messages"][-1].text

    return create_agent(light, [*own, ask_worker], system_prompt="Have workers do all that needs an app.")
