"""Which libraries an arm's workers would each import, and a template can import once for all."""

import sys
from collections.abc import Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from functools import cache
from importlib import import_module

from adapters.custom.imports import python_imports
from adapters.custom.introspection import is_installed, module_name, reachable
from adapters.custom.project import find_in
from adapters.frameworks import BUILT_IN_AGENTS, FRAMEWORKS
from adapters.json_agents import is_agent_file, providers_in, read_agent_file
from are_arena.arms import Arm
from are_core.apps import GAIA2_APPS
from are_core.base.lazy import LAZY_LIBRARIES
from are_core.models.provider import ModelSpec
from are_core.servers.catalogue import listed_model

# Others are left to the workers: a library that starts a thread when it is imported would lose it in a fork.
_PREFIXES = {"openai", "anthropic", "litellm", *(name for each in FRAMEWORKS.values() for name in each.import_prefixes)}
_LITELLM = "litellm"
_DIRECT_HTTP = "are_core.servers.http_transport"
_FOR_TEAMS = ["networkx", "are_arena.execution.team_play", "agent2agent.blame.diagnosis"]


def libraries_of(arm: Arm) -> list[str]:
    """List modules by name, none of them the user's. litellm is first, to be set up before another imports it."""
    from adapters.intercept.http_hooks import HOOKED_LIBRARIES  # It imports every wire protocol.

    agents = [node.framework for node in arm.nodes.values()]
    named = [name for path in arm.code_paths for name in python_imports(path)]
    components = [read_agent_file(path) for path in arm.code_paths if is_agent_file(path)]
    named += providers_in(components)
    named += [module_name(value) for agent in agents if callable(agent) for value in reachable(agent)]
    used = [name for name in named if _prefix(name) in _PREFIXES and _is_library(name.partition(".")[0])]
    ours = [each.driver for each in FRAMEWORKS.values() if set(each.import_prefixes) & set(map(_prefix, used))]
    ours += [BUILT_IN_AGENTS[name].adapter for name in arm.frameworks if name in BUILT_IN_AGENTS]
    first = [_LITELLM] if _LITELLM in map(_prefix, used) else []
    if not arm.model.is_scripted or arm.settings.judge:
        # The run has opened its models by now, so it has imported litellm if they need it.
        first += [_LITELLM] if _LITELLM in sys.modules else [_DIRECT_HTTP, "httpcore"]
    shared = ["adapters.intercept.own_clients", *HOOKED_LIBRARIES, *LAZY_LIBRARIES]
    shared += _FOR_TEAMS if arm.team or arm.experts else []
    # `from a import b` is listed as a.b, whether or not b is a module. Importing that imports a either way.
    return list(dict.fromkeys([*first, *(each.partition(":")[0] for each in ours), *used, *shared]))


def preload(libraries: Sequence[str]) -> None:
    """Import libraries, and build what every episode would otherwise build first. This starts no thread."""
    for name in libraries:
        # The worker meets the same error, and can report it.
        with suppress(Exception):
            _warm_litellm() if name == _LITELLM else import_module(name)
    if _DIRECT_HTTP in libraries:
        listed_model("")  # Reads the list of models and prices.
    for app in GAIA2_APPS.values():
        app.State.model_rebuild()
        for tool in app.tools.values():
            _ = tool.signature


@cache
def _warm_litellm() -> None:
    from unittest import mock

    from are_core.servers.litellm_transport import LiteLLMTransport

    # Its first call imports much more, and would leave a thread behind to log that call.
    with mock.patch.object(ThreadPoolExecutor, "submit", return_value=Future()):
        LiteLLMTransport(ModelSpec(name="anthropic/warm-up"))


def _prefix(module: str) -> str:
    return module.partition(".")[0].partition("_")[0]


def _is_library(package: str) -> bool:
    spec = find_in(package, sys.path)
    return spec is not None and is_installed(spec.origin or (spec.submodule_search_locations or [""])[0])
