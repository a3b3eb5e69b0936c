"""`mode: review`: the other node must approve each of the caller's writes before it happens."""

from agent2agent.edges.kind import EdgeKind


class ReviewEdge(EdgeKind):
    passes = "write"
    context = "request"
    guidance = (
        "A reviewer checks whatever you send, order, change or delete before it happens, which takes a little time. If "
        "it refuses, nothing has changed and you are told why. Correct the call if it is right, and else try again."
    )
    arrow = "--o"
    label = "review"
