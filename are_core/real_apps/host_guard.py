"""A SOCKS5 proxy on loopback that connects only to allowed hosts.

The browser makes every connection through it, so redirects, frames, pop-ups, workers and WebSockets need no rules of
their own. Names arrive unresolved, and one that is refused is never looked up.
"""

import asyncio
import ipaddress
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager, closing, suppress

from are_core.real_apps.hosts import Host

_NO_AUTHENTICATION = b"\x05\x00"
_CONNECT = 1
_ADDRESS_BYTES = {1: 4, 4: 16}
_GRANTED, _NOT_ALLOWED, _UNREACHABLE = 0, 2, 4
_CONNECT_SECONDS = 20.0


class HostGuard:
    """The proxy of one browser.

    Attributes:
        unreachable: The allowed hosts whose latest connection failed.
    """

    def __init__(self, allowed: Sequence[Host]) -> None:
        self.allowed = allowed
        self.unreachable: set[Host] = set()

    @asynccontextmanager
    async def serving(self) -> AsyncIterator[str]:
        """Listen, and yield the proxy's URL."""
        with closing(await asyncio.start_server(self._serve, "127.0.0.1", 0)) as server:
            yield f"socks5://127.0.0.1:{server.sockets[0].getsockname()[1]}"

    async def _serve(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        with closing(writer), suppress(OSError, EOFError, ValueError):
            _version, methods = await reader.readexactly(2)
            await reader.readexactly(methods)
            writer.write(_NO_AUTHENTICATION)
            command, host = await _read_request(reader)
            if command != _CONNECT or not host.is_among(self.allowed):
                writer.write(_reply(_NOT_ALLOWED))
                return
            try:
                async with asyncio.timeout(_CONNECT_SECONDS):
                    site_reader, site_writer = await asyncio.open_connection(host.name, host.port)
            except OSError:
                self.unreachable.add(host)
                writer.write(_reply(_UNREACHABLE))
                return
            self.unreachable.discard(host)
            writer.write(_reply(_GRANTED))
            await asyncio.gather(_pipe(reader, site_writer), _pipe(site_reader, writer))


async def _read_request(reader: asyncio.StreamReader) -> tuple[int, Host]:
    _version, command, _reserved, kind = await reader.readexactly(4)
    if kind in _ADDRESS_BYTES:
        name = str(ipaddress.ip_address(await reader.readexactly(_ADDRESS_BYTES[kind])))
    else:
        name = (await reader.readexactly((await reader.readexactly(1))[0])).decode()
    return command, Host(name.lower().strip("[]").removesuffix("."), int.from_bytes(await reader.readexactly(2)))


def _reply(code: int) -> bytes:
    return bytes([5, code, 0, 1, 0, 0, 0, 0, 0, 0])


async def _pipe(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
    with closing(writer), suppress(OSError):
        while chunk := await reader.read(2**16):
            writer.write(chunk)
            await writer.drain()
