"""How a scenario asks for a real app."""

import shlex
from typing import Annotated, Any, Self

from pydantic import BeforeValidator, ConfigDict, Field, model_validator

from are_core.base.config_files import Settings
from are_core.real_apps.hosts import Host, HostText, WebAddress

BROWSER = "Browser"

_OneOrMore = BeforeValidator(lambda given: [given] if isinstance(given, str) else given)
_Words = BeforeValidator(lambda given: shlex.split(given) if isinstance(given, str) else given)
_Text = Annotated[str, Field(pattern=r"^[^\x00]*$")]
VariableName = Annotated[str, Field(pattern=r"^[A-Za-z_][A-Za-z0-9_]*$")]


class McpServer(Settings):
    """An MCP server, started anew for each episode or reached at a URL.

    Attributes:
        command: Run without a shell, in the folder of the scenario's file.
        env: Variables for the command, beyond a few harmless ones such as PATH.
        pass_env: The user's variables that the command needs.
        token_env: The user's variable that holds the bearer token for the URL.
        read_only: Tools that change nothing, beside those that the server marks so.
        timeout: Real seconds for one call, after which the server counts as hung.
    """

    model_config = ConfigDict(coerce_numbers_to_str=True)

    command: Annotated[list[_Text], _Words] = Field(default_factory=list)
    env: dict[VariableName, _Text] = Field(default_factory=dict)
    pass_env: Annotated[list[VariableName], _OneOrMore] = Field(default_factory=list)
    url: WebAddress | None = None
    token_env: VariableName | None = None
    read_only: Annotated[list[str], _OneOrMore] = Field(default_factory=list)
    timeout: float = Field(default=60.0, gt=0, le=3600)

    @property
    def needed_hosts(self) -> list[Host]:
        return [Host.parse(self.url)] if self.url else []

    @property
    def needed_variables(self) -> list[str]:
        return [self.token_env] if self.token_env else self.pass_env

    @model_validator(mode="after")
    def _has_one_transport(self) -> Self:
        if bool(self.command) == bool(self.url):
            raise ValueError("an MCP server needs either a command or a url")
        if self.url and (self.env or self.pass_env):
            raise ValueError("env and pass_env are for a command. A url takes token_env")
        if self.command and self.token_env:
            raise ValueError("token_env is for a url. A command takes pass_env")
        return self


class BrowserSetup(Settings):
    """The Browser app. If it names no host at all, it reaches every host that the user allows.

    Attributes:
        start_url: The page that is open when the episode begins.
        hosts: What it may reach besides that page's host.
        timeout: Real seconds for a page to load.
    """

    start_url: WebAddress | None = None
    hosts: Annotated[list[HostText], _OneOrMore] = Field(default_factory=list)
    timeout: float = Field(default=30.0, gt=0, le=3600)

    @property
    def needed_hosts(self) -> list[Host]:
        return [Host.parse(each) for each in (self.start_url, *self.hosts) if each]

    @model_validator(mode="before")
    @classmethod
    def _short_forms(cls, given: Any) -> Any:
        return {} if given is True else {"start_url": given} if isinstance(given, str) else given


AskedBrowser = Annotated[BrowserSetup | None, BeforeValidator(lambda given: None if given is False else given)]
Declaration = McpServer | BrowserSetup
