"""The built-in frameworks. This table is the one place that names them; none is imported until it is used."""

from collections.abc import Mapping
from dataclasses import dataclass

from adapters.autogen.scripted import TeamDialect
from adapters.final_answer import FinalAnswerDialect
from adapters.react_text import TextActionDialect
from adapters.smolagents.scripted import CodeDialect
from are_core.scripted.dialect import Dialect


@dataclass(frozen=True)
class BuiltInAgent:
    """What a name of `--agent` stands for. `adapter` is written `MODULE:NAME`."""

    adapter: str
    runs_generated_code: bool = False


@dataclass(frozen=True)
class Framework:
    """All that the product knows of a framework.

    Attributes:
        agents: By the names that `--agent` takes.
        driver: What runs a user's own agent of this framework, as `MODULE:NAME`.
        extra: The extra that installs it.
        import_prefixes: How its packages' names start, up to any underscore. A factory that imports one uses it.
        distributions: Those whose versions a run records.
        dialects: How a scripted model must answer its agents.
    """

    agents: Mapping[str, BuiltInAgent]
    driver: str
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
        extra="langgraph",
        import_prefixes=("langgraph", "langchain"),
        distributions=("langgraph", "langchain"),
    ),
    "autogen": Framework(
        agents={
            "autogen": BuiltInAgent("adapters.autogen.levelled:AutoGenAgent"),
            "autogen-native": BuiltInAgent("adapters.autogen.native:NativeAutoGenAgent"),
        },
        driver="adapters.autogen.custom:AutoGenDriver",
        extra="autogen",
        import_prefixes=("autogen",),
        distributions=("autogen-agentchat",),
        dialects=(TeamDialect(),),
    ),
    "smolagents": Framework(
        agents={
            "smolagents": BuiltInAgent("adapters.smolagents.levelled:SmolToolCallingAgent"),
            "smolagents-code": BuiltInAgent("adapters.smolagents.levelled:SmolCodeAgent", runs_generated_code=True),
            "smolagents-native": BuiltInAgent("adapters.smolagents.native:NativeSmolAgent"),
        },
        driver="adapters.smolagents.custom:SmolDriver",
        extra="smolagents",
        import_prefixes=("smolagents",),
        distributions=("smolagents",),
        dialects=(CodeDialect(), FinalAnswerDialect()),
    ),
}

BUILT_IN_AGENTS = {name: agent for each in FRAMEWORKS.values() for name, agent in each.agents.items()}
DIALECTS = tuple(dialect for each in FRAMEWORKS.values() for dialect in each.dialects)
