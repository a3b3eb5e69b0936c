"""`a2a:URL`: an agent that is a server of its own."""

import ipaddress
import os
from collections.abc import Mapping
from functools import partial
from typing import Any

import httpx

from adapters.options import FrameworkOptions, checked_options
from are_core.base.extras import require_extra
from are_core.base.redaction import redact
from are_core.episode.agent import Adapter
from are_core.errors import InputError, shorten


class _Options(FrameworkOptions):
    """The options of an arm or node.

    Attributes:
        listen: An address of this machine that the agent can reach.
        token_env: The environment variable that holds the agent's own bearer token.
    """

    listen: str | None = None
    token_env: str | None = None


def a2a_adapter(address: str, options: Mapping[str, Any]) -> Adapter:
    """Check an agent's URL and options, and start the servers. The agent is not called yet. Raises `InputError`."""
    url = _checked_url(address.strip())
    place = f"the agent {f'a2a:{url}'!r}"
    own = checked_options(f"a2a:{url}", _Options, options)
    if own.token_env and not os.environ.get(own.token_env):
        raise InputError(f"{place}: token_env should name an environment variable that is set, and not be the token.")
    is_local = _is_loopback(url.host)
    if not (is_local or own.listen):
        raise InputError(
            f"{place} could not reach the episode's tools, which are served on loopback. Give an address of this "
            "machine that it can reach, with --listen ADDRESS or the option listen. For a tunnel, give 127.0.0.1."
        )
    require_extra("a2a", "adapters.external.a2a.agent", "an a2a: agent")
    from adapters.external.a2a.agent import A2aAgent
    from adapters.external.a2a.conversation import Remote
    from adapters.external.server import LOOPBACK, shared_server

    try:
        server = shared_server(own.listen or LOOPBACK)
    except (OSError, ValueError) as error:
        raise InputError(f"{place}: cannot listen on {shorten(str(own.listen))!r}: {error}.") from None
    return partial(A2aAgent, Remote(url, os.environ.get(own.token_env or ""), is_local), server)


def _checked_url(address: str) -> httpx.URL:
    try:
        url = httpx.URL(address)
    except httpx.InvalidURL:
        url = httpx.URL()
    if url.userinfo or url.query:
        raise InputError(
            "the URL of an a2a: agent is stored with the run, so it may hold no password or query. "
            "Put a token in the environment, and name its variable in the option token_env."
        )
    if url.scheme not in ("http", "https") or not url.host or (url.port or 0) > 65535:
        written = shorten(redact(f"a2a:{address}"))
        raise InputError(f"the agent {written!r} has no URL. Write it as in a2a:http://127.0.0.1:9999.")
    return url


def _is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"
