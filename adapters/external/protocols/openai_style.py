"""What OpenAI's two protocols have in common."""

from typing import Any

from pydantic import BeforeValidator

from adapters.external.protocols.protocol import MODEL_NAME, Body, Vendor, WireProtocol
from adapters.external.protocols.translation import refuse_hosted_tool
from are_core.base.json_text import dump_json

OPENAI = Vendor(
    "OpenAI",
    url_variables=("OPENAI_BASE_URL", "OPENAI_API_BASE"),
    base_path="/v1",
    key_variables=("OPENAI_API_KEY",),
    upload_switches=("OPENAI_AGENTS_DISABLE_TRACING",),
)
HARMLESS_FIELDS = frozenset(
    {"user", "metadata", "store", "prompt_cache_key", "prompt_cache_retention", "safety_identifier", "stream_options"}
)
_MODEL = {"id": MODEL_NAME, "object": "model", "created": 0, "owned_by": "are-arena"}


def _only_functions(tool: Any) -> Any:
    if isinstance(tool, dict) and tool.get("type", "function") != "function":
        refuse_hosted_tool(tool["type"])
    return tool


OnlyFunctions = BeforeValidator(_only_functions)


class OpenAIStyle(WireProtocol):
    vendor = OPENAI

    @classmethod
    def lookup(cls, path: str) -> Body | None:
        if path == "/v1/models":
            return Body(dump_json({"object": "list", "data": [_MODEL]}))
        return Body(dump_json(_MODEL)) if path.startswith("/v1/models/") else None

    @classmethod
    def error(cls, status: int, code: str, message: str) -> Body:
        error = {"message": message, "type": "invalid_request_error", "param": None, "code": code}
        return Body(dump_json({"error": error}))
