"""Reading tool calls that a server has left in the text, in the forms of the common families of models."""

import ast
import json
import re
import warnings
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from typing import Any

from are_core.base.lazy import lazy_re
from are_core.models.reply import UNREADABLE_CALL

Call = tuple[str, str]
"""A tool's name, and its arguments as text that should be JSON."""
_Schemas = Mapping[str, Any]

_NAME = r"[\w.-]{1,100}"
_DSML = r"(?:\uff5cDSML\uff5c)?"
_NAMED_JSON = lazy_re(r"""["'](?:name|function|tool)["']\s*:\s*["']([^"']{1,100})["']""")
_ARGUMENTS_KEY = lazy_re(r"""["'](?:arguments|parameters)["']\s*:""")
_PARAMETER_FORMS = [
    lazy_re(pattern, re.DOTALL)
    for pattern in (
        rf"<parameter=({_NAME})>\n?(.*?)\n?(?:</parameter>|(?=<parameter=)|\Z)",
        rf'<{_DSML}parameter name="({_NAME})"[^>]*>(.*?)(?:</{_DSML}parameter>|\Z)',
        rf"<arg_key>({_NAME})</arg_key>\s*<arg_value>(.*?)(?:</arg_value>|\Z)",
    )
]
# Markers around a group of calls, which say nothing themselves.
_WRAPPERS = lazy_re(
    rf"</?{_DSML}(?:minimax:)?(?:tool_calls?|function_calls)>|<\|tool_calls_section_(?:begin|end)\|>"
    r"|<\uff5ctool\u2581calls\u2581(?:begin|end)\uff5c>|<\|eo[mt]_id\|>"
)
_FENCE = lazy_re(r"```(?:json|tool_code|tool_call|python)?\s*(.*?)\s*```", re.DOTALL)


def lift_calls(text: str, schemas: _Schemas) -> tuple[list[Call], str]:
    """Return the calls in a text, and the text without them.

    A call behind a marker is returned even if it is broken, for the model to be told so. Text without a marker counts
    only if all of it is calls to tools that were offered.

    Args:
        schemas: The parameters of each tool that the request offered, by its name.
    """
    for pattern, read in _FAMILIES:
        if calls := [call for found in pattern.finditer(text) for call in read(found, schemas)]:
            return calls, _WRAPPERS.sub("", pattern.sub("", text)).strip()
    whole = fenced[1] if (fenced := _FENCE.fullmatch(text.strip())) else text.strip()
    calls = _json_calls(whole) or _python_calls(whole, schemas)
    return (calls, "") if calls and all(name in schemas for name, _ in calls) else ([], text)


def _named(found: re.Match[str], schemas: _Schemas) -> Iterator[Call]:
    """The name stands in the marker, and the arguments follow as JSON or as tags."""
    name, body = found["name"].removeprefix("functions."), found["body"].strip()
    for form in _PARAMETER_FORMS if body.startswith("<") else ():
        if pairs := form.findall(body):
            properties = schemas.get(name, {}).get("properties", {})
            yield name, json.dumps({key: _typed(value, properties.get(key, {})) for key, value in pairs})
            return
    yield name, fenced[1] if (fenced := _FENCE.fullmatch(body)) else body


def _listed(found: re.Match[str], schemas: _Schemas) -> Iterator[Call]:
    """The marker is followed by calls in JSON or in Python."""
    body = found["body"].strip()
    if calls := _json_calls(body) or _python_calls(body, schemas):
        yield from calls
    elif name := _NAMED_JSON.search(body):
        arguments = _ARGUMENTS_KEY.split(body, maxsplit=1)[1:]
        # With the call's own closing brace left on, since the arguments must not pass for sound when the call is not.
        yield name[1], arguments[0].strip() if arguments and not _is_json(arguments[0]) else body
    else:
        yield UNREADABLE_CALL, "{}"


def _gemma(found: re.Match[str], _schemas: _Schemas) -> Iterator[Call]:
    """JSON with bare keys, and a marker for quotes."""
    pieces = re.split(r'<\|"\|>|<escape>', found["body"])
    quoted = (
        json.dumps(piece) if at % 2 else re.sub(r"([{,]\s*)(\w+):", r'\1"\2":', piece)
        for at, piece in enumerate(pieces)
    )
    yield found["name"], "".join(quoted)


def _json_calls(text: str) -> list[Call]:
    """Read one object, a list, or several objects in a row. Empty unless each is a call."""
    entries: list[Any] = []
    try:
        while text:
            value, end = json.JSONDecoder(strict=False).raw_decode(text)
            entries += value if isinstance(value, list) else [value]
            text = text[end:].lstrip(" \r\n;,")
        return list(map(_json_call, entries))
    except (ValueError, RecursionError, AttributeError, KeyError):
        return []


def _json_call(entry: Any) -> Call:
    function = entry["function"] if isinstance(entry.get("function"), dict) else entry
    arguments = function.get("arguments", function.get("parameters", {}))
    if function.keys() - {"name", "arguments", "parameters", "id", "type"}:
        raise ValueError("not a call")
    return str(function["name"]), arguments if isinstance(arguments, str) else json.dumps(arguments)


def _python_calls(text: str, schemas: _Schemas) -> list[Call]:
    """Read `[f(a=1), g()]`, or a call on each line. Only literals are evaluated."""
    if not re.match(rf"\[?\s*{_NAME}\(", text):
        return []
    try:
        with warnings.catch_warnings(action="ignore"):
            statements: list[Any] = ast.parse(text).body
        nodes = [node for each in statements for node in getattr(each.value, "elts", [each.value])]
        return [_python_call(node, schemas) for node in nodes]
    except (SyntaxError, ValueError, TypeError, AttributeError, RecursionError, MemoryError):
        return []


def _python_call(node: Any, schemas: _Schemas) -> Call:
    name = node.func.id
    positional = zip(list(schemas.get(name, {}).get("properties", {}))[: len(node.args)], node.args, strict=True)
    arguments = [*positional, *((each.arg, each.value) for each in node.keywords)]
    return name, json.dumps({key: _literal(value) for key, value in arguments})


def _literal(node: ast.expr) -> Any:
    return json.loads(node.id) if isinstance(node, ast.Name) else ast.literal_eval(node)


def _typed(text: str, schema: Mapping[str, Any]) -> Any:
    """Tags hold only text, so the tool's schema says whether it stands for something else."""
    kinds = [each.get("type") for each in (schema, *schema.get("anyOf", ()))]
    if "string" not in str(kinds):
        with suppress(ValueError, RecursionError):
            return json.loads({"True": "true", "False": "false", "None": "null"}.get(text.strip(), text))
    return text


def _is_json(text: str) -> bool:
    try:
        json.loads(text)
    except (ValueError, RecursionError):
        return False
    return True


def _family(start: str, end: str, read: Callable[[re.Match[str], _Schemas], Iterator[Call]]) -> Any:
    """A reply that is cut off lacks the end of its last call."""
    return lazy_re(rf"{start}(?P<body>.*?)(?:{end}|\Z)", re.DOTALL), read


_NAMED = rf"(?P<name>{_NAME})"
_OPENS_A_CALL = rf"\s*(?=[\[{{]|{_NAME}\()"
_DEEPSEEK = r"<\uff5ctool\u2581{}\uff5c>".format
_FAMILIES: list[tuple[re.Pattern[str], Callable[[re.Match[str], _Schemas], Iterator[Call]]]] = [
    # Hermes and Qwen; Nemotron, Granite, LFM, Olmo and LM Studio; Llama 3 and Phi-4
    _family(rf"<tool_call>{_OPENS_A_CALL}", r"</tool_call>|(?=<tool_call>)", _listed),
    _family(
        rf"(?:<TOOLCALL>|<\|tool_call(?:_start)?\|>|<function_calls?>|\[TOOL_REQUEST\]){_OPENS_A_CALL}",
        r"</TOOLCALL>|<\|(?:tool_call_end|/tool_call)\|>|</function_calls?>|\[END_TOOL_REQUEST\]",
        _listed,
    ),
    _family(rf"(?:<\|python_tag\|>|\bfunctools(?=\[\s*\{{)){_OPENS_A_CALL}", r"<\|eo[mt]_id\|>", _listed),
    # Qwen3-Coder and Llama 3; MiniMax and DeepSeek V3.2; GLM
    _family(rf"<function={_NAMED}>", "</function>", _named),
    _family(rf'<{_DSML}invoke name="{_NAMED}">', rf"</{_DSML}invoke>", _named),
    _family(rf"<tool_call>\s*{_NAMED}\s*(?=<arg_key>|</tool_call>|\{{)", "</tool_call>", _named),
    # Mistral, old and new
    _family(r"\[TOOL_CALLS\]\s*(?=\[\s*\{|\{)", r"</s>|(?=\[TOOL_CALLS\])", _listed),
    _family(rf"\[TOOL_CALLS\]\s*{_NAMED}(?:\[CALL_ID\]\w+)?(?:\[ARGS\]|(?=\{{))", r"</s>|(?=\[TOOL_CALLS\])", _named),
    # DeepSeek V3 and V3.1
    _family(
        _DEEPSEEK(r"call\u2581begin") + rf"(?:function{_DEEPSEEK('sep')})?{_NAMED}(?:{_DEEPSEEK('sep')})?",
        _DEEPSEEK(r"call\u2581end"),
        _named,
    ),
    # Kimi K2
    _family(
        rf"<\|tool_call_begin\|>\s*{_NAMED}(?::\d+)?\s*<\|tool_call_argument_begin\|>", r"<\|tool_call_end\|>", _named
    ),
    # gpt-oss, with and without its special tokens
    _family(
        rf"(?:<\|start\|>assistant ?)?(?:<\|channel\|>\w+ ?)?to={_NAMED}[^{{\n]{{0,80}}?<\|message\|>",
        r"<\|call\|>",
        _named,
    ),
    _family(r"\Acommentary to=(?P<name>[\w.-]{1,100}?) ?(?:json)?(?=\{)", r"\Z", _named),
    # Gemma
    _family(rf"(?:<\|tool_call>|<start_function_call>)call:{_NAMED}", r"<tool_call\|>|<end_function_call>", _gemma),
]
