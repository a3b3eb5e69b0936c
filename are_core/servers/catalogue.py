"""What litellm knows of models and providers. Its data files are read directly, since importing it takes seconds."""

import os
import re
import sys
import threading
import warnings
from collections.abc import Mapping
from datetime import date
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import msgspec
import orjson

from are_core.errors import InputError
from are_core.trace.trace import Usage

_PRICE_TIER = re.compile(r"input_cost_per_token(_above_(\d+)k_tokens)")
_IMPORT_LOCK = threading.Lock()


@cache
def load_litellm() -> Any:
    """Import litellm, set up to download nothing and print nothing."""
    with _IMPORT_LOCK:
        os.environ.setdefault("LITELLM_LOCAL_MODEL_COST_MAP", "True")
        os.environ.setdefault("LITELLM_LOCAL_ANTHROPIC_BETA_HEADERS", "True")
        # Otherwise it reads a .env file from the folders above its own.
        os.environ.setdefault("LITELLM_MODE", "PRODUCTION")
        warnings.filterwarnings("ignore", message=".* TypedDict class .* `ReadOnly` qualifier")
        import litellm

        litellm.suppress_debug_info = True
        return litellm


@cache
def route(name: str, *, has_api_base: bool) -> tuple[str, str]:
    """Return litellm's name for a model, and its provider. Raises `InputError`."""
    prefix, slash, model = name.partition("/")
    if has_api_base and not (slash and _is_provider(prefix)):
        return f"openai/{name}", "openai"
    if has_api_base and prefix in ("openai", "hosted_vllm"):
        return name, prefix
    if prefix == "ollama" and slash:
        # Under this prefix litellm uses Ollama's endpoint for plain text, which has no tool calls.
        return f"ollama_chat/{model}", "ollama_chat"
    litellm = load_litellm()
    try:
        return name, litellm.get_llm_provider(name)[1]
    except litellm.BadRequestError:
        raise InputError(
            f"unknown model {name!r}. Accepted: PROVIDER/MODEL as litellm names it (such as openai/gpt-5.4-mini), "
            "any name together with an API base, oracle, idle or script:FILE."
        ) from None


def is_openai_style(name: str) -> bool:
    """Tell whether a model's name leaves it open to be served by any OpenAI-style server."""
    return route(name, has_api_base=True)[1] in ("openai", "hosted_vllm")


def listed_model(name: str) -> dict[str, Any]:
    """Return what litellm lists of a model, such as its prices and context; empty if it is not listed."""
    # The user may have asked litellm for its latest list, or added models to it.
    is_changed = "litellm" in sys.modules or os.environ.get("LITELLM_LOCAL_MODEL_COST_MAP", "true").lower() != "true"
    find = load_litellm().model_cost.get if is_changed else _listed_in_file
    return dict(find(name) or find(name.partition("/")[2]) or {})


def _listed_in_file(name: str) -> Any:
    entry = _unparsed_models().get(name)
    return entry and msgspec.json.decode(entry)


@cache
def _unparsed_models() -> dict[str, msgspec.Raw]:
    """A run needs one or two of some thousands."""
    content = (_package_folder() / "model_prices_and_context_window_backup.json").read_bytes()
    return msgspec.json.decode(content, type=dict[str, msgspec.Raw])


def shutdown_date(name: str) -> date | None:
    """Return the day on which a model's provider stops serving it, if litellm lists one."""
    try:
        return date.fromisoformat(listed_model(name).get("deprecation_date") or "")
    except ValueError:
        return None


def prices_of(name: str, parameters: Mapping[str, Any]) -> dict[str, Any]:
    """Return a model's prices under litellm's keys: the given ones, or else the listed. Empty if it has none."""
    if "input_cost_per_token" in parameters:
        return dict(parameters)
    listed = listed_model(name)
    return listed | dict(parameters) if listed.get("input_cost_per_token") else {}


def cost_usd(usage: Usage, prices: Mapping[str, Any]) -> float:
    """Price a call, at the rates for long prompts if it reaches one."""
    tiers = {int(tier[2]): tier[1] for tier in map(_PRICE_TIER.fullmatch, prices) if tier}
    suffix = tiers.get(max((size for size in tiers if usage.input_tokens > size * 1000), default=0), "")

    def rate(key: str, otherwise: float) -> float:
        return next((float(prices[each]) for each in (key + suffix, key) if prices.get(each) is not None), otherwise)

    fresh = rate("input_cost_per_token", 0.0)
    return (
        (usage.input_tokens - usage.cached_tokens - usage.cache_write_tokens) * fresh
        + usage.cached_tokens * rate("cache_read_input_token_cost", fresh)
        + usage.cache_write_tokens * rate("cache_creation_input_token_cost", fresh)
        + usage.output_tokens * rate("output_cost_per_token", 0.0)
    )


def may_be_provider(prefix: str) -> bool:
    """Rule out most prefixes that are no provider of litellm's, such as `Qwen`, without importing it."""
    return prefix in _possible_providers() or "_" in prefix or prefix.startswith("text-completion-")


@cache
def _possible_providers() -> frozenset[str]:
    folders = (_package_folder() / "llms", _package_folder() / "integrations")
    return frozenset(each.stem for folder in folders for each in folder.iterdir()).union(
        _data_file("provider_endpoints_support_backup.json")["providers"], _data_file("llms/openai_like/providers.json")
    )


def _is_provider(prefix: str) -> bool:
    return prefix in ("openai", "hosted_vllm") or (may_be_provider(prefix) and prefix in load_litellm().provider_list)


@cache
def _package_folder() -> Path:
    spec = find_spec("litellm")
    assert spec is not None and spec.origin is not None
    return Path(spec.origin).parent


def _data_file(name: str) -> dict[str, Any]:
    content: dict[str, Any] = orjson.loads((_package_folder() / name).read_bytes())
    return content
