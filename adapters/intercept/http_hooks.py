"""Hooks in the HTTP libraries that model SDKs use, at the point where each would open a connection."""

import asyncio
import io
import json
import threading
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import wraps
from importlib import import_module
from typing import Any

from adapters.external.model_api import HttpResponse

Answer = Callable[[bytes | None], HttpResponse | None]
"""Takes a request's content, or None if that cannot be read. Returns the response, or None to let the request go."""

Router = Callable[[str, str], Answer | None]
"""Takes a request's method and its path with the query. Returns None for one that is of no interest."""


class HttpHooks:
    """Shows a router every request, for as long as anyone holds the hooks."""

    def __init__(self, router: Router) -> None:
        self._router = router
        self._holders = 0
        self._undo = ExitStack()
        self._lock = threading.Lock()

    @contextmanager
    def held(self) -> Iterator[None]:
        with self._lock:
            if not self._holders:
                self._install()
            self._holders += 1
        try:
            yield
        finally:
            with self._lock:
                self._holders -= 1
                if not self._holders:
                    self._undo.close()

    def _install(self) -> None:
        for name, hooks in _HOOKS.items():
            # All are imported now, since an agent may import its SDK at any time.
            with suppress(ImportError):
                library = import_module(name)
                for owner, method, hook in hooks(library, self._router):
                    original = getattr(owner, method)
                    setattr(owner, method, hooked := wraps(original)(hook(original)))
                    self._undo.callback(_restore, owner, method, hooked, original)


def _restore(owner: type, method: str, hooked: object, original: object) -> None:
    """A wrapper that the user has put around ours, such as for tracing, must stay."""
    if getattr(owner, method) is hooked:
        setattr(owner, method, original)


_Hooks = list[tuple[type, str, Callable[[Any], Any]]]


def _httpx_hooks(httpx: Any, router: Router) -> _Hooks:
    def converted(response: HttpResponse) -> Any:
        return httpx.Response(response.status, headers=response.headers, stream=httpx.ByteStream(response.body.content))

    def hook(send: Any) -> Any:
        def handle(transport: Any, request: Any) -> Any:
            answer = router(request.method, request.url.raw_path.decode())
            response = answer(request.read()) if answer else None
            return converted(response) if response else send(transport, request)

        return handle

    def async_hook(send: Any) -> Any:
        async def handle(transport: Any, request: Any) -> Any:
            answer = router(request.method, request.url.raw_path.decode())
            response = answer(await request.aread()) if answer else None
            return converted(response) if response else await send(transport, request)

        return handle

    return [
        (httpx.HTTPTransport, "handle_request", hook),
        (httpx.AsyncHTTPTransport, "handle_async_request", async_hook),
    ]


def _requests_hooks(requests: Any, router: Router) -> _Hooks:
    def hook(send: Any) -> Any:
        def handle(adapter: Any, request: Any, *arguments: Any, **keywords: Any) -> Any:
            answer = router(request.method, request.path_url)
            if answer is None or (response := answer(_as_bytes(request.body))) is None:
                return send(adapter, request, *arguments, **keywords)
            content = io.BytesIO(response.body.content)
            raw = import_module("urllib3").HTTPResponse(
                content, response.headers, response.status, preload_content=False
            )
            return adapter.build_response(request, raw)

        return handle

    return [(requests.adapters.HTTPAdapter, "send", hook)]


def _aiohttp_hooks(aiohttp: Any, router: Router) -> _Hooks:
    def hook(send: Any) -> Any:
        async def handle(session: Any, method: str, str_or_url: Any, **keywords: Any) -> Any:
            url = import_module("yarl").URL(str_or_url).update_query(keywords.get("params") or {})
            answer = router(method.upper(), url.raw_path_qs)
            body = keywords.get("data") if keywords.get("json") is None or not answer else json.dumps(keywords["json"])
            if answer is None or (response := answer(_as_bytes(body))) is None:
                return await send(session, method, str_or_url, **keywords)
            return await _through_a_socket(aiohttp, response)

        return handle

    return [(aiohttp.ClientSession, "_request", hook)]


async def _through_a_socket(aiohttp: Any, response: HttpResponse) -> Any:
    """aiohttp makes a response only from a connection, so serve this one once, on loopback."""
    content = response.body.content
    headers = "".join(f"{name}: {value}\r\n" for name, value in response.headers.items())
    head = f"HTTP/1.1 {response.status} -\r\n{headers}content-length: {len(content)}\r\nconnection: close\r\n\r\n"

    async def serve(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        await reader.readuntil(b"\r\n\r\n")
        writer.write(head.encode() + content)
        writer.close()

    # The buffer takes the whole content, which can then be read after the session has closed.
    async with (
        await asyncio.start_server(serve, "127.0.0.1") as server,
        aiohttp.ClientSession(read_bufsize=len(content) + 1) as session,
    ):
        received = await session.get(f"http://127.0.0.1:{server.sockets[0].getsockname()[1]}")
        await received.content.wait_eof()
    return received


def _as_bytes(body: object) -> bytes | None:
    return body.encode() if isinstance(body, str) else body if isinstance(body, bytes) else None


_HOOKS = {"httpx": _httpx_hooks, "httpx2": _httpx_hooks, "requests": _requests_hooks, "aiohttp": _aiohttp_hooks}
HOOKED_LIBRARIES = tuple(_HOOKS)
