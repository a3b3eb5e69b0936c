"""What the user lets scenarios start and reach."""

import os
import shlex
from collections.abc import Mapping
from pathlib import Path

from pydantic import BaseModel, ConfigDict, Field

from are_core.real_apps.declarations import BrowserSetup, Declaration, VariableName
from are_core.real_apps.hosts import Host, HostText


class Permissions(BaseModel):
    """The flags `--allow-mcp`, `--allow-host` and `--allow-env`. By default, nothing is allowed."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    mcp: bool = False
    hosts: list[HostText] = Field(default_factory=list)
    env: list[VariableName] = Field(default_factory=list)

    def refusal(self, real_apps: Mapping[str, Declaration], origin: str) -> str | None:
        """Say what a scenario would do and which flags that needs, unless they were all given."""
        flags = dict.fromkeys(flag for declared in real_apps.values() for flag in self._missing_flags(declared))
        if not flags:
            return None
        return f"{origin}: {describe(real_apps, origin)}. If you trust it, pass {' '.join(flags)} to `are run`."

    def browser_hosts(self, setup: BrowserSetup) -> list[Host]:
        """Return what a browser may reach: what both the scenario and the user name."""
        allowed = list(map(Host.parse, self.hosts))
        return [host for host in setup.needed_hosts or allowed if host.is_among(allowed)]

    def _missing_flags(self, declared: Declaration) -> list[str]:
        allowed = list(map(Host.parse, self.hosts))
        flags = [f"--allow-host {host}" for host in declared.needed_hosts if not host.is_among(allowed)]
        if isinstance(declared, BrowserSetup):
            return flags if declared.needed_hosts or allowed else ["--allow-host HOST"]
        flags += [f"--allow-env {name}" for name in declared.needed_variables if name not in self.env]
        return flags if self.mcp else ["--allow-mcp", *flags]


def describe(real_apps: Mapping[str, Declaration], origin: str) -> str:
    """Say all that mounting these apps would start or reach. Nothing is cut, and control characters are spelled out."""
    text = "; ".join(f"{name} {_deed(declared, origin)}" for name, declared in real_apps.items())
    return "".join(char if char.isprintable() else ascii(char)[1:-1] for char in text)


def working_folder(origin: str) -> Path:
    """Return the folder of a scenario's file, or the current one for a scenario that has no file."""
    names = (origin, origin.rpartition(", ")[0])
    return next((Path(name).parent for name in names if os.path.isfile(name)), Path()).absolute()  # noqa: PTH113


def _deed(declared: Declaration, origin: str) -> str:
    if isinstance(declared, BrowserSetup):
        return f"would open {', '.join(map(str, declared.needed_hosts)) or 'any allowed host'} in Chromium"
    given = f" with your {', '.join(declared.needed_variables)}" if declared.needed_variables else ""
    if declared.url:
        return f"would connect to {declared.url}{given}"
    words = [*(f"{name}={value}" for name, value in declared.env.items()), *declared.command]
    return f"would run `{shlex.join(words)}` in {working_folder(origin)}{given}"
