"""Connecting a scenario's real apps for one episode."""

import os
import shutil
from contextlib import ExitStack
from dataclasses import replace

from are_core.base.extras import require_extra
from are_core.errors import InputError
from are_core.real_apps.browser import BrowserApp
from are_core.real_apps.chromium_setup import find_chromium
from are_core.real_apps.declarations import BrowserSetup, McpServer
from are_core.real_apps.permissions import Permissions, working_folder
from are_core.real_apps.real_app import RealApp
from are_core.scenario.scenario import InstalledApp, Scenario


class Mounts(ExitStack):
    """The servers and the browser of one episode. Closing it ends them."""

    def __init__(self, permissions: Permissions) -> None:
        super().__init__()
        self._permissions = permissions

    def connect(self, scenario: Scenario) -> Scenario:
        """Return the scenario with its real apps running. Raises `InputError` and `InfraError`."""
        if refusal := self._permissions.refusal(scenario.real_apps, scenario.origin):
            raise InputError(refusal)
        require_software(scenario)
        apps = dict(scenario.apps)
        for name, declared in scenario.real_apps.items():
            kind = (
                self._browser(declared)
                if isinstance(declared, BrowserSetup)
                else self._server(name, declared, scenario)
            )
            apps[name] = InstalledApp.of(name, kind)
        return replace(scenario, apps=apps)

    def _browser(self, setup: BrowserSetup) -> type[RealApp]:
        from are_core.real_apps.chromium import Chromium

        chromium = Chromium(setup, self._permissions.browser_hosts(setup))
        self.callback(chromium.close)
        chromium.await_start_page()
        return type(BrowserApp.__name__, (BrowserApp,), {"chromium": chromium})

    def _server(self, name: str, server: McpServer, scenario: Scenario) -> type[RealApp]:
        from are_core.real_apps.mcp_client import McpConnection

        connection = McpConnection(name, server, working_folder(scenario.origin))
        self.callback(connection.close)
        return connection.app_class(scenario.apps[name].kind.tools)


def require_software(scenario: Scenario) -> None:
    """Raise `InputError` if a library, program or variable that its real apps need is missing. Nothing is started."""
    for name, declared in scenario.real_apps.items():
        if isinstance(declared, BrowserSetup):
            require_extra("browser", "playwright.async_api", f"{scenario.origin}: the Browser app")
            find_chromium()
            continue
        require_extra("mcp", "mcp", f"{scenario.origin}: the MCP server {name}")
        for variable in declared.needed_variables:
            if not os.environ.get(variable):
                raise InputError(f"{scenario.origin}: {name} needs the variable {variable}, which is not set.")
        for program in declared.command[:1]:
            has_folder = "/" in program or os.sep in program
            path = working_folder(scenario.origin) / program if has_folder else program
            if not shutil.which(path, path=declared.env.get("PATH")):
                raise InputError(
                    f"{scenario.origin}: the command of {name} starts with {program!r}, which is no program."
                )
