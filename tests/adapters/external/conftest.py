import threading
from types import SimpleNamespace

import openai
import pytest

from adapters.external.request_queue import QueuedModelCall, RequestQueue
from adapters.external.server import shared_server
from are_core.episode.toolbox import Tool, ToolResult
from are_core.models.reply import Reply, RequestedCall
from are_core.trace.trace import Usage

CALLS = (RequestedCall("a", "App__tool", {"text": 'True "North" é'}), RequestedCall("b", "App__tool", {}))


@pytest.fixture
def site():
    """An endpoint with no episode behind it. It answers with `reply`, and keeps the requests in `seen`."""
    queue = RequestQueue([Tool("App__tool", "Does it.", {"type": "object"})], "The briefing.")
    reply = Reply("On it.", CALLS, Usage(input_tokens=7, output_tokens=3))
    site = SimpleNamespace(queue=queue, server=shared_server(), seen=[], reply=reply)

    def answer():
        for request in queue.requests(SimpleNamespace(calls_before=lambda *_: 0)):
            site.seen.append(request)
            is_chat = isinstance(request, QueuedModelCall)
            request.outcome.set_result(site.reply if is_chat else ToolResult("Error: no.", failed=True, news="News."))

    threading.Thread(target=answer).start()
    with (
        site.server.serving(queue) as site.token,
        openai.OpenAI(base_url=f"{site.server.origin}/v1", api_key=site.token) as site.client,
    ):
        yield site
    queue.close()
