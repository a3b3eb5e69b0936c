"""What counts as the same request."""

import json
from typing import Any

from are_core.base.seeds import digest
from are_core.trace.trace import ModelCall, Trace


def request_of(trace: Trace, call: ModelCall) -> dict[str, Any]:
    """Return all that a call sent."""
    tools = [] if call.toolset is None else trace.toolsets[call.toolset]
    return {"model": call.model, "messages": trace.request(call), "tools": tools, "options": call.options}


def requests_digest(trace: Trace) -> str:
    """Return a digest that two episodes share if their requests are identical."""
    return digest(json.dumps([request_of(trace, call) for call in trace.model_calls], sort_keys=True))
