"""An AutoGen team: a planner without tools and an operator take turns until the operator is done."""

from autogen_agentchat.agents import AssistantAgent
from autogen_agentchat.conditions import TextMentionTermination
from autogen_agentchat.teams import RoundRobinGroupChat


def build(tools, model):
    planner = AssistantAgent(
        "planner",
        model,
        system_message="You have no tools. Tell the operator what to do next, and point out any mistake it has made.",
    )
    operator = AssistantAgent(
        "operator",
        model,
        tools=tools,
        max_tool_iterations=10,
        system_message="Carry out the planner's steps. At the end, write the answer for the user, then TERMINATE.",
    )
    done = TextMentionTermination("TERMINATE", sources=["operator"])
    return RoundRobinGroupChat([planner, operator], termination_condition=done)
