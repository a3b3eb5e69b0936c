"""A LangGraph graph of its own: a planner, then a worker sub-graph that sees only the recent messages."""

from langchain_core.messages import HumanMessage, SystemMessage, trim_messages
from langchain_core.tools import tool
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.graph import START, MessagesState, StateGraph
from langgraph.prebuilt import ToolNode, tools_condition


class State(MessagesState):
    request: str
    plan: str


@tool
def add(numbers: list[float]) -> float:
    """Add numbers exactly."""
    return sum(numbers)


def build(tools, model, window=40):
    tools = [*tools, add]

    def plan(state):
        request = state["messages"][-1].text
        reply = model.invoke([SystemMessage("List the steps for this request. Be brief."), HumanMessage(request)])
        return {"request": request, "plan": reply.text}

    def act(state):
        recent = trim_messages(state["messages"], token_counter=len, max_tokens=window, start_on=("human", "ai"))
        prompt = [SystemMessage(f"Follow this plan:\n{state['plan']}"), HumanMessage(state["request"])]
        return {"messages": [model.bind_tools(tools).invoke([*prompt, *recent])]}

    worker = StateGraph(State)
    worker.add_node("act", act)
    worker.add_node("tools", ToolNode(tools))
    worker.add_edge(START, "act")
    worker.add_conditional_edges("act", tools_condition)
    worker.add_edge("tools", "act")

    graph = StateGraph(State)
    graph.add_node("plan", plan)
    graph.add_node("work", worker.compile())
    graph.add_edge(START, "plan")
    graph.add_edge("plan", "work")
    return graph.compile(checkpointer=InMemorySaver())
