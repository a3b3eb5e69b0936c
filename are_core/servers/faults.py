"""Telling from a server's error whose fault it is: the model's, the provider's or the set-up's."""

import re
from dataclasses import dataclass

from are_core.base.lazy import lazy_re
from are_core.errors import InfraError
from are_core.servers.transport import ServerError


def _any_of(*patterns: str) -> re.Pattern[str]:
    return lazy_re("|".join(patterns), re.IGNORECASE)


_MALFORMED_CALL = _any_of(
    r"tool_use_failed|output_parse_failed|failed to call a function|tool call validation failed",  # Groq
    r"error parsing tool call|XML syntax error|failed to parse XML|expected element type <",  # Ollama
    r"failed to parse (input at pos|tool call)|output that does not match the expected",  # llama.cpp
    r"while expecting start token|unexpected tokens remaining in message header|no channel value found",  # vLLM
    r"invalid sequence as part of ToolUse|model produced invalid content",  # Bedrock, Azure
    r"malformed.(function.call|tool.use)",  # Gemini, Bedrock
    r"Invalid response object[\s\S]*RecursionError",  # litellm, at arguments that are nested without end
)
_OVERFLOW = _any_of(
    r"ContextWindowExceeded|context[ _](length|size|window|limit)|maximum (model|prompt) length|model.token.limit",
    r"(prompt|input) (is )?too long|too many (input )?tokens|prompt exceeds max",
    r"max_(completion_)?tokens\W? must be at least 1, got (-|0)",  # vLLM, with what is left of the context
    r"exceeds the maximum (allowed (input )?length|number of tokens)",  # SGLang, OpenRouter, Gemini
    r"`inputs` (tokens \+|must have less than)",  # TGI
    r"reduce the length of the messages|input tokens exceed|range of input length|current length is \d+ while limit",
)
# llama.cpp fails all the requests in flight with this when together they fill the cache that they share.
_SHARED_CACHE_FULL = _any_of(r"context size has been exceeded")
_RATE_LIMIT = _any_of(r"rate.?limit|throttl|per min")
_TRANSIENT_CLIENT_ERRORS = (408, 409, 424, 425, 429, 498)
_QUOTA = _any_of(
    r"insufficient.(quota|balance|credits)|credit.balance|billing_(hard_limit|not_active|error)",
    r"(spend|usage)_limit_exceeded|key limit exceeded|blocked_api_access|ServiceQuotaExceeded|per.?day",
)
_NO_TOOLS = _any_of(
    r"--enable-auto-tool-choice|--tool-call-parser|requires --jinja",
    r"(not|n't) support (tools|tool.(use|call)|function.call)|no endpoints found that support tool use",
    r"unsupported param\w*: .?tools\b|(\btools|tool.calling|function.calling)\W{0,3} (is|are) not (supported|enabled)",
    r"\btools\W{1,3}extra inputs",
)
_KEY_OR_MODEL = _any_of(
    r"missing credentials|api_key client option|missing \w+ api key|API_KEY_INVALID|api key not valid",
    r"UnsupportedParams|model_not_found|invalid model|not a valid model|model \S+ does not exist",
    r"unexpected endpoint or method",  # LM Studio, under 200
)
# llama.cpp and Ollama report what a chat template refuses as 500.
_FROM_A_TEMPLATE = _any_of(r"jinja|template|\broles?\b|system message|unsupported|not support")
_ABOUT_CONTENT = _any_of(r"moderat|flagged|content.?(policy|filter)")
# Ollama drops the oldest messages to fit, and some templates then miss the user's.
_LOST_THE_REQUEST = _any_of(r"no user query found")


@dataclass(frozen=True)
class SetupFault:
    """Something that no agent can be scored under until the user mends it.

    Attributes:
        headline: Follows the model's name in an episode's error, by which a run recognises the fault.
        repeats: How often it must come before it is taken to hold for all episodes, provided that none is scored.
    """

    headline: str
    remedy: str
    repeats: int = 1

    def error(self, model: str, cause: str) -> InfraError:
        return InfraError(f"{model} {self.headline}: {cause.rstrip('.')}. {self.remedy}".strip())


DENIED = SetupFault("refuses every call (check the key, the model's name and its parameters)", "")
QUOTA_SPENT = SetupFault("has no quota left", "Add credit or raise the limit at the provider.")
NO_TOOLS = SetupFault(
    "is served without tools",
    "Turn on tool calling (vLLM: --enable-auto-tool-choice --tool-call-parser NAME; llama.cpp: --jinja and a chat "
    "template that has tools), or use an agent that needs none, such as react-text.",
)
TRUNCATED = SetupFault(
    "is served with a context so small that the prompt is silently truncated",
    "Raise it (Ollama: OLLAMA_CONTEXT_LENGTH; LM Studio: the context length of the loaded model), or offer fewer "
    "tools with --apps. If the server only counts tokens oddly, pass --no-truncation-check.",
)
NOTHING_FITS = SetupFault(
    "has a context too small for an episode's first request",
    "Raise the server's context size, lower --max-tokens, or offer fewer tools with --apps.",
    repeats=2,
)
REJECTED = SetupFault("rejected a request", "Check the model's parameters and the server's log.", repeats=3)


def setup_fault_in(message: str) -> SetupFault | None:
    """Recognise a broken set-up in an episode's error."""
    faults = (DENIED, QUOTA_SPENT, NO_TOOLS, TRUNCATED, NOTHING_FITS, REJECTED)
    return next((each for each in faults if f" {each.headline}: " in message), None)


def is_malformed_call(error: ServerError) -> bool:
    """Tell whether the server could not read a tool call that the model wrote."""
    return error.status not in (401, 402, 403, 404, 429) and _says(error, _MALFORMED_CALL)


def is_overflow(error: ServerError) -> bool:
    is_busy = error.status in _TRANSIENT_CLIENT_ERRORS or _says(error, _RATE_LIMIT) or _says(error, _SHARED_CACHE_FULL)
    return _says(error, _OVERFLOW) and not is_busy and error.status != 402


def is_transient(error: ServerError) -> bool:
    is_held_credit = error.status == 402 and "retry-after" in error.headers
    return not 300 <= error.status < 500 or error.status in _TRANSIENT_CLIENT_ERRORS or is_held_credit


def lasting_fault(error: ServerError) -> SetupFault | None:
    """Return the fault of the set-up that an error shows, whatever the request was."""
    if _says(error, _QUOTA) or (error.status == 402 and not is_transient(error)):
        return QUOTA_SPENT
    if _says(error, _NO_TOOLS):
        return NO_TOOLS
    return TRUNCATED if _says(error, _LOST_THE_REQUEST) and error.status == 500 else None


def is_about_form(error: ServerError) -> bool:
    """Tell whether the server may accept the request in another form."""
    is_refusal = error.status in (400, 404, 422) or (error.status == 500 and _says(error, _FROM_A_TEMPLATE))
    return is_refusal and not is_overflow(error) and lasting_fault(error) is None


def is_denied(error: ServerError) -> bool:
    return (error.status in (401, 403, 404) and not _says(error, _ABOUT_CONTENT)) or _says(error, _KEY_OR_MODEL)


def error_text(error: ServerError) -> str:
    """Return an error's codes and the start of its message. The rest may only echo the request or the reply."""
    message = str(error)
    return f"{error.codes} {message if 'Invalid response object' in message else message[:1000]}"


def _says(error: ServerError, pattern: re.Pattern[str]) -> bool:
    return pattern.search(error_text(error)) is not None
