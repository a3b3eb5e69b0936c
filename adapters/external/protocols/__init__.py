"""The model APIs that an episode's endpoint speaks. Each is one module here, and one entry in `PROTOCOLS`."""

from adapters.external.protocols.chat_completions import ChatCompletions
from adapters.external.protocols.protocol import WireProtocol

PROTOCOLS: tuple[WireProtocol, ...] = (ChatCompletions(),)
"""The first also words the errors of requests that belong to none."""
