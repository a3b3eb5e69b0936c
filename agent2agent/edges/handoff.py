"""`mode: handoff`: the conversation, and the right to answer the user, pass to the other node."""

from agent2agent.edges.kind import EdgeKind


class HandoffEdge(EdgeKind):
    passes = "conversation"
    context = "history"
    description = "It then serves the user in your place. No answer comes back, and your later calls are not run."
    guidance = (
        "When what is left to do needs apps that you lack, hand the conversation to another agent with a tool whose "
        "name ends in __hand_off. Do your own part first, and hand off last: from then on you can do nothing, unless "
        "the conversation is handed back."
    )
    arrow = "==>"
    label = "handoff"
