"""The HTTP server for tools and models. One serves all of a process's episodes, and tells them apart by token."""

import asyncio
import ipaddress
import os
import secrets
import socket
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache

import uvicorn
from mcp.server.streamable_http_manager import StreamableHTTPSessionManager
from mcp.server.transport_security import TransportSecuritySettings
from starlette.requests import ClientDisconnect, Request
from starlette.types import Receive, Scope, Send

from adapters.external.endpoint import ModelEndpoint, as_starlette
from adapters.external.mcp_server import mcp_server
from adapters.external.model_api import refusal
from adapters.external.protocols import VENDORS
from adapters.external.request_queue import RequestQueue

LOOPBACK = "127.0.0.1"

_ONLY_MCP = "Only /mcp is served. For the model too, give `are serve` a --model."
_NO_TOKEN = "Send the token of a running episode as the API key, or in the header `Authorization: Bearer TOKEN`."
_sharing = threading.Lock()


class _Site:
    """What one token opens."""

    def __init__(self, queue: RequestQueue, has_model: bool, security: TransportSecuritySettings) -> None:
        self._security = security
        self._mcp = mcp_server(queue)
        self._endpoint = ModelEndpoint(queue) if has_model else None

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["path"].rstrip("/") != "/mcp":
            no_model = as_starlette(refusal(scope["path"], 404, "unknown_url", _ONLY_MCP))
            response = await self._endpoint.answer(Request(scope, receive)) if self._endpoint else no_model
            await response(scope, receive, send)
            return
        # The episode holds all the state, so nothing of MCP needs to outlive a request.
        manager = StreamableHTTPSessionManager(
            self._mcp, json_response=True, stateless=True, security_settings=self._security
        )
        async with manager.run():
            await manager.handle_request(scope, receive, send)


class EpisodeServer:
    """Listens from the moment that it is made. Port 0 takes any free one. Raises `OSError` or `ValueError`.

    Attributes:
        loop: The event loop that it runs on.
    """

    def __init__(self, port: int = 0, host: str = LOOPBACK) -> None:
        if ipaddress.ip_address(socket.gethostbyname(host)).is_unspecified:
            raise ValueError("agents are told this address, so it must be one that they can connect to")
        listener = socket.create_server((host, port))
        # Or the body of each response would wait some 40 ms behind its headers.
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self.origin = f"http://{host}:{listener.getsockname()[1]}"
        self.mcp_url = f"{self.origin}/mcp"
        names = [f"{host}:*", "localhost:*"]
        self._security = TransportSecuritySettings(
            allowed_hosts=names, allowed_origins=[f"http://{name}" for name in names]
        )
        self._sites: dict[str, _Site] = {}
        config = uvicorn.Config(
            self._route,
            interface="asgi3",
            lifespan="off",
            ws="none",
            log_config=None,
            access_log=False,
            # Clients close idle connections first. If we did, a request sent at that moment would be lost.
            timeout_keep_alive=24 * 3600,
            timeout_graceful_shutdown=2,
        )
        self._server = uvicorn.Server(config)
        self.loop = asyncio.new_event_loop()
        self._thread = threading.Thread(target=self._run, args=(listener,), name="episode-server", daemon=True)
        self._thread.start()

    @contextmanager
    def serving(self, queue: RequestQueue, *, has_model: bool = True) -> Iterator[str]:
        """Serve a queue inside the block, to whoever has the token that this yields."""
        token = f"are-{secrets.token_urlsafe(24)}"
        self._sites[token] = _Site(queue, has_model, self._security)
        try:
            yield token
        finally:
            del self._sites[token]

    def close(self) -> None:
        """Finish the responses that are under way, and stop."""
        self._server.should_exit = True
        self._thread.join()

    def _run(self, listener: socket.socket) -> None:
        with asyncio.Runner(loop_factory=lambda: self.loop) as runner:
            runner.run(self._server.serve([listener]))

    async def _route(self, scope: Scope, receive: Receive, send: Send) -> None:
        site = next(filter(None, map(self._sites.get, _keys_in(Request(scope)))), None)
        with suppress(ClientDisconnect):
            await (site or as_starlette(refusal(scope["path"], 401, "invalid_api_key", _NO_TOKEN)))(
                scope, receive, send
            )


def _keys_in(request: Request) -> Iterator[str]:
    scheme, _, token = request.headers.get("authorization", "").partition(" ")
    if scheme.lower() == "bearer":
        yield token.strip()
    yield from (request.headers.get(vendor.key_header, "") for vendor in VENDORS)
    # Gemini's older clients put it here.
    yield request.query_params.get("key", "")


def shared_server(host: str = LOOPBACK) -> EpisodeServer:
    """Return this process's server for an address, starting it on first use."""
    with _sharing:
        return _server_of(os.getpid(), host.lower())


@cache
def _server_of(_process_id: int, host: str) -> EpisodeServer:
    """By process, because a forked child has its parent's objects without their threads."""
    return EpisodeServer(host=host)
