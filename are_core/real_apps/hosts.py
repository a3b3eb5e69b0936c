"""Host names, as users and scenarios write them."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Annotated
from urllib.parse import urlsplit

from pydantic import AfterValidator

from are_core.errors import shorten

_DEFAULT_PORTS = {"http": 80, "https": 443, "ws": 80, "wss": 443}
_NAME = re.compile(r"[a-z0-9_-]+(\.[a-z0-9_-]+)*|[0-9a-f:]+")


@dataclass(frozen=True)
class Host:
    """A name or address, matched exactly. Without a port it stands for all of them."""

    name: str
    port: int | None = None

    @classmethod
    def parse(cls, written: str) -> "Host":
        """Read `HOST`, `HOST:PORT` or a URL. Raises `ValueError`."""
        text = written.strip()
        try:
            parts = urlsplit(text if "://" in text else f"//{text}")
            name = (parts.hostname or "").removesuffix(".").encode("idna").decode()
            # Browsers take a backslash for a slash, and so would read another host than we do.
            if _NAME.fullmatch(name) and not {"@", "\\"} & set(parts.netloc) and parts.port != 0:
                return cls(name, parts.port or _DEFAULT_PORTS.get(parts.scheme))
        except ValueError:
            pass
        raise ValueError(f"{shorten(written)!r} should be HOST or HOST:PORT, such as localhost:8000, with no wildcard")

    def is_among(self, hosts: Iterable["Host"]) -> bool:
        return any(each.name == self.name and each.port in (None, self.port) for each in hosts)

    def __str__(self) -> str:
        name = f"[{self.name}]" if ":" in self.name else self.name
        return name if self.port is None else f"{name}:{self.port}"


def web_address(url: str) -> str:
    """Return an http or https URL, stripped. Raises `ValueError` for anything else."""
    url = url.strip()
    try:
        if url.lower().startswith(("http://", "https://")) and url.isprintable() and Host.parse(url):
            return url
    except ValueError:
        pass
    raise ValueError(f"{shorten(url)!r} should be a URL that starts with http:// or https://, with no user or password")


HostText = Annotated[str, AfterValidator(lambda written: str(Host.parse(written)))]
WebAddress = Annotated[str, AfterValidator(web_address)]
