"""Telling when LangGraph's own limit has ended a run. Most graphs raise an error then, which names the setting."""

# What `create_react_agent` answers in place of the model when it is about to run out of steps.
_OUT_OF_STEPS = "Sorry, need more steps to process this request."


def limit_reached(answer: str) -> str | None:
    """Return a sentence that names the setting, if an answer is LangGraph's and not the model's."""
    if answer == _OUT_OF_STEPS:
        return "LangGraph ended the turn at its own limit: raise recursion_limit in the graph's config."
    return None
