"""Putting an outside agent's chat request to the gateway."""

import logging
from functools import cache

from adapters.external.request_queue import QueuedModelCall, RequestQueue
from are_core.episode.gateway import Gateway
from are_core.errors import shorten


def call_model(request: QueuedModelCall, queue: RequestQueue, model: Gateway, briefing: str, agent: str) -> None:
    """Set a request's outcome, whatever becomes of the call. Raises what the gateway raises."""
    chat, reply = request.chat, None
    for setting in chat.overruled:
        _warn_once(agent, shorten(setting, 40))
    # Only now, since an agent that never calls has had the briefing by other ways.
    model.add_briefing(briefing)
    try:
        reply = model.complete(chat.history, chat.schemas, **chat.options)
        queue.expect(reply.calls)
    finally:
        request.outcome.set_result(reply)


@cache
def _warn_once(agent: str, setting: str) -> None:
    logging.getLogger("are_arena").warning(
        "Warning: %s asks for its own %r, which is ignored: the run's model and sampling hold, as for any other arm.",
        agent,
        setting,
    )
