"""The built-in frameworks. This table is the one place that names them; none is imported until it is used."""

import keyword
from collections.abc import Mapping
from dataclasses import dataclass, field

from adapters.autogen.scripted import LedgerDialect, SelectorDialect, TeamDialect
from adapters.final_answer import FINAL_ANSWER, FinalAnswerDialect
from adapters.langgraph.scripted import DeepAgentDialect
from adapters.react_text import TextActionDialect
from adapters.smolagents.scripted import CodeDialect
from adapters.transfers import TransferDialect
from are_core.episode.team_plan import Coordination
from are_core.scripted.dialect import Dialect
from are_core.scripted.structured import StructuredDialect


@dataclass(frozen=True)
class BuiltInAgent:
    """What a name of `--agent` stands for. `adapter` is written `MODULE:NAME`."""

    adapter: str
    runs_generated_code: bool = False


@dataclass(frozen=True)
class BuiltInTeam:
    """What the name of an orchestrator stands for. `builder` is written `MODULE:NAME`.

    Attributes:
        reserved_names: Those that the framework does not let an agent have.
    """

    builder: str
    coordination: Coordination
    reserved_names: tuple[str, ...] = ()


@dataclass(frozen=True)
class Framework:
    """All that the product knows of a framework.

    Attributes:
        agents: By the names that `--agent` takes.
        teams: Its own teams, by the names that `--agent` and `orchestrator` take.
        driver: What runs a user's own agent of this framework, as `MODULE:NAME`.
        extra: The extra that installs it.
        import_prefixes: How its packages' names start, up to any underscore. A factory that imports one uses it.
        distributions: Those whose versions a run records.
        dialects: How a scripted model must answer its agents.
    """

    agents: Mapping[str, BuiltInAgent]
    driver: str
    teams: Mapping[str, BuiltInTeam] = field(default_factory=dict)
    extra: str | None = None
    import_prefixes: tuple[str, ...] = ()
    distributions: tuple[str, ...] = ()
    dialects: tuple[Dialect, ...] = ()


PLAIN = "plain"

FRAMEWORKS = {
    PLAIN: Framework(
        agents={
            "react": BuiltInAgent("adapters.react:ReactAgent"),
            "react-text": BuiltInAgent("adapters.react_text:TextReactAgent"),
        },
        driver="adapters.driver:Driver",
        dialects=(TextActionDialect(),),
    ),
    "langgraph": Framework(
        agents={
            "langgraph": BuiltInAgent("adapters.langgraph.levelled:LangGraphAgent"),
            "langgraph-native": BuiltInAgent("adapters.langgraph.native:NativeLangGraphAgent"),
        },
        driver="adapters.langgraph.custom:GraphDriver",
        teams={
            "langgraph-supervisor": BuiltInTeam("adapters.langgraph.teams:SupervisorTeam", "supervision"),
            "langgraph-swarm": BuiltInTeam("adapters.langgraph.teams:SwarmTeam", "swarm"),
            "langgraph-deep": BuiltInTeam("adapters.langgraph.deep:DeepTeam", "delegation"),
        },
        extra="langgraph",
        import_prefixes=("langgraph", "langchain", "deepagents"),
        distributions=(
            "langgraph",
            "langchain",
            "langchain-openai",
            "langgraph-supervisor",
            "langgraph-swarm",
            "deepagents",
        ),
        dialects=(DeepAgentDialect(),),
    ),
    "autogen": Framework(
        agents={
            "autogen": BuiltInAgent("adapters.autogen.levelled:AutoGenAgent"),
            "autogen-native": BuiltInAgent("adapters.autogen.native:NativeAutoGenAgent"),
        },
        driver="adapters.autogen.custom:AutoGenDriver",
        teams={
            "autogen-selector": BuiltInTeam("adapters.autogen.teams:SelectorTeam", "group_chat", ("user",)),
            "autogen-swarm": BuiltInTeam("adapters.autogen.teams:SwarmTeam", "swarm", ("user",)),
            "autogen-magentic": BuiltInTeam("adapters.autogen.teams:MagenticTeam", "led_chat", ("user",)),
        },
        extra="autogen",
        import_prefixes=("autogen",),
        distributions=("autogen-agentchat", "autogen-ext"),
        dialects=(LedgerDialect(), SelectorDialect(), TeamDialect()),
    ),
    "smolagents": Framework(
        agents={
            "smolagents": BuiltInAgent("adapters.smolagents.levelled:SmolToolCallingAgent"),
            "smolagents-code": BuiltInAgent("adapters.smolagents.levelled:SmolCodeAgent", runs_generated_code=True),
            "smolagents-native": BuiltInAgent("adapters.smolagents.native:NativeSmolAgent"),
        },
        driver="adapters.smolagents.custom:SmolDriver",
        teams={
            "smolagents-managed": BuiltInTeam(
                "adapters.smolagents.teams:ManagedTeam", "delegation", (FINAL_ANSWER, *keyword.kwlist)
            ),
        },
        extra="smolagents",
        import_prefixes=("smolagents",),
        distributions=("smolagents",),
        dialects=(CodeDialect(), FinalAnswerDialect()),
    ),
}

BUILT_IN_AGENTS = {name: agent for each in FRAMEWORKS.values() for name, agent in each.agents.items()}
BUILT_IN_TEAMS = {name: team for each in FRAMEWORKS.values() for name, team in each.teams.items()}
# The last two are shared between frameworks, so any framework's own comes first.
DIALECTS = (
    *(dialect for each in FRAMEWORKS.values() for dialect in each.dialects),
    TransferDialect(),
    StructuredDialect(),
)
