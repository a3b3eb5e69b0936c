"""Finding Chromium, and starting it so that it makes no connections of its own."""

import os
import shutil
from typing import Any

from are_core.base.redaction import is_secret_name
from are_core.errors import InputError

PATH_VARIABLE = "ARE_CHROMIUM"
SANDBOX_VARIABLE = "ARE_CHROMIUM_SANDBOX"

_NAMES = (
    *("chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome"),
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
)
_FLAGS = (
    "--disable-gpu",
    "--disable-auto-reload",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-domain-reliability",
    "--disable-sync",
    "--no-pings",
    # These would go round the proxy.
    "--disable-quic",
    "--force-webrtc-ip-handling-policy=disable_non_proxied_udp",
    "--webrtc-ip-handling-policy=disable_non_proxied_udp",
    "--host-resolver-rules=MAP * ~NOTFOUND , EXCLUDE 127.0.0.1",
)


def find_chromium() -> str:
    """Return the program's path. Raises `InputError`."""
    chosen = os.environ.get(PATH_VARIABLE)
    found = next(filter(None, map(shutil.which, [chosen] if chosen else _NAMES)), None)
    if found is None:
        problem = f"{PATH_VARIABLE} is {chosen!r}, which is no program" if chosen else "none is on PATH"
        raise InputError(f"the Browser app needs Chromium or Chrome, and {problem}. Give its path in {PATH_VARIABLE}.")
    return found


def launch_options(proxy_url: str) -> dict[str, Any]:
    """Return Playwright's options for a browser that connects through a proxy alone, even to loopback."""
    is_root = hasattr(os, "geteuid") and os.geteuid() == 0
    return {
        "executable_path": find_chromium(),
        "args": list(_FLAGS),
        "proxy": {"server": proxy_url, "bypass": "<-loopback>"},
        "env": {name: value for name, value in os.environ.items() if not is_secret_name(name)},
        "chromium_sandbox": not is_root and os.environ.get(SANDBOX_VARIABLE) != "0",
        # The run ends its episodes at Ctrl-C, and they their browsers.
        "handle_sigint": False,
    }
