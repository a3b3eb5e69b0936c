"""The model APIs that an episode's endpoint speaks. Each is one module here, and one entry in `PROTOCOLS`."""

from adapters.external.protocols.anthropic_messages import AnthropicMessages
from adapters.external.protocols.chat_completions import ChatCompletions
from adapters.external.protocols.gemini import Gemini
from adapters.external.protocols.protocol import WireProtocol
from adapters.external.protocols.responses import Responses

PROTOCOLS: tuple[type[WireProtocol], ...] = (ChatCompletions, Responses, AnthropicMessages, Gemini)
"""The first also words the errors of requests that belong to none."""

VENDORS = tuple(dict.fromkeys(each.vendor for each in PROTOCOLS))


def protocol_of(path: str) -> type[WireProtocol] | None:
    """Return the protocol in which a POST to this path calls a model or counts tokens, whatever the server."""
    return next((each for each in PROTOCOLS if each.is_model_call(path) or each.is_token_count(path)), None)
