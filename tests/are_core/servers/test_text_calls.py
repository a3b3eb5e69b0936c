import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from are_core.models.provider import ModelRequest
from are_core.models.reply import UNPARSED_ARGUMENTS, parse_arguments
from are_core.servers.repairs import repaired

PROPERTIES = {"zip": {"type": "string"}, "rooms": {"type": "integer"}}
REQUEST = ModelRequest([], [{"function": {"name": "Flats__find", "parameters": {"properties": PROPERTIES}}}])
ARGUMENTS = '{"zip": "10115", "rooms": 2}'
NAMED = f'{{"name": "Flats__find", "arguments": {ARGUMENTS}}}'
BEGIN, SEPARATOR, END = (f"<\uff5ctool\u2581{word}\uff5c>" for word in ("call\u2581begin", "sep", "call\u2581end"))
DSML = "\uff5cDSML\uff5c"
FAMILIES = {
    "Hermes": f"<tool_call>\n{NAMED}\n</tool_call>",
    "Hermes, unclosed": f"<tool_call>{NAMED}",
    "SmolLM": f"<tool_call>[{NAMED}]</tool_call>",
    "Qwen3-Coder": "<tool_call>\n<function=Flats__find>\n<parameter=zip>\n10115\n</parameter>\n"
    "<parameter=rooms>\n2\n</parameter>\n</function>\n</tool_call>",
    "GLM": "<tool_call>Flats__find\n<arg_key>zip</arg_key><arg_value>10115</arg_value>"
    "<arg_key>rooms</arg_key><arg_value>2</arg_value></tool_call>",
    "MiniMax": '<minimax:tool_call><invoke name="Flats__find"><parameter name="zip">10115</parameter>'
    '<parameter name="rooms">2</parameter></invoke></minimax:tool_call>',
    "DeepSeek V4": f'<{DSML}tool_calls><{DSML}invoke name="Flats__find">{ARGUMENTS}</{DSML}invoke></{DSML}tool_calls>',
    "DeepSeek V3": f"{BEGIN}function{SEPARATOR}Flats__find\n```json\n{ARGUMENTS}\n```{END}",
    "DeepSeek V3.1": f"{BEGIN}Flats__find{SEPARATOR}{ARGUMENTS}{END}",
    "Llama 3": f'<|python_tag|>{{"name": "Flats__find", "parameters": {ARGUMENTS}}}<|eom_id|>',
    "Llama 3, bare": f'{{"type": "function", "name": "Flats__find", "parameters": {ARGUMENTS}}}',
    "Llama 3, tagged": f"<function=Flats__find>{ARGUMENTS}</function>",
    "fenced": f"```json\n{NAMED}\n```",
    "pythonic": "[Flats__find('10115', rooms=2)]",
    "Mistral, old": f"[TOOL_CALLS][{NAMED}]",
    "Mistral, new": f"[TOOL_CALLS]Flats__find[ARGS]{ARGUMENTS}",
    "Kimi": "<|tool_calls_section_begin|><|tool_call_begin|>functions.Flats__find:0<|tool_call_argument_begin|>"
    f"{ARGUMENTS}<|tool_call_end|><|tool_calls_section_end|>",
    "harmony": "<|channel|>analysis<|message|>Hm.<|end|><|start|>assistant<|channel|>commentary "
    f"to=functions.Flats__find <|constrain|>json<|message|>{ARGUMENTS}<|call|>",
    "harmony, to= first": f"<|start|>assistant to=functions.Flats__find<|channel|>commentary<|message|>{ARGUMENTS}",
    "harmony, without its tokens": f"analysisHm.assistantcommentary to=functions.Flats__find json{ARGUMENTS}",
    "Gemma": '<|tool_call>call:Flats__find{zip:<|"|>10115<|"|>,rooms:2}<tool_call|>',
    "LM Studio": f"[TOOL_REQUEST]{NAMED}[END_TOOL_REQUEST]",
    "Granite": f"<|tool_call|>[{NAMED}]",
    "Phi": f"functools[{NAMED}]",
}


def read(text, request=REQUEST):
    message, _repairs = repaired({"role": "assistant", "content": text}, request)
    calls = [each["function"] for each in message.get("tool_calls", ())]
    return [(each["name"], parse_arguments(each["arguments"])) for each in calls], message["content"]


@pytest.mark.parametrize("family", FAMILIES)
def test_each_family_gives_the_same_call(family):
    assert read(FAMILIES[family]) == ([("Flats__find", {"zip": "10115", "rooms": 2})], "")


def test_several_calls_keep_their_order_and_the_text_beside_them():
    calls, text = read(f'Looking.\n{FAMILIES["Hermes"]}\n<tool_call>{{"name": "Invented"}}</tool_call>')

    assert ([name for name, _ in calls], text) == (["Flats__find", "Invented"], "Looking.")


@pytest.mark.parametrize("text", [NAMED[:-1], NAMED[:-4], NAMED.replace("2}", "two}")])
def test_a_broken_call_stays_broken(text):
    [(name, arguments)], _text = read(f"<tool_call>{text}</tool_call>")

    assert (name, list(arguments)) == ("Flats__find", [UNPARSED_ARGUMENTS])


@pytest.mark.parametrize(
    "text",
    [
        '{"name": "Tom Weber"}',
        '{"name": "Flats__find", "age": 3}',
        f"I could have sent {NAMED} but did not.",
        "Models wrap calls in a <tool_call> tag.",
        "The tag `</think>` ends reasoning.",
        'Action: {"action": "send", "action_input": {"content": "He wrote </think> there."}}',
        "analysis of the costs follows.",
        "Here it is:\n<reasoning>cheap</reasoning>",
        "[1, 2]",
        "print(3)",
    ],
)
def test_an_answer_that_only_looks_like_markup_is_left_alone(text):
    assert read(text) == ([], text)


def test_nothing_is_lifted_unless_the_request_offered_tools():
    forbidden = ModelRequest([], REQUEST.tools, {"tool_choice": "none"})

    assert read(FAMILIES["Hermes"], ModelRequest([])) == read(FAMILIES["Hermes"], forbidden) == ([], FAMILIES["Hermes"])


@pytest.mark.parametrize(
    "form",
    ["<think>{}</think>Done.", "{}</think>Done.", "[THINK]{}[/THINK]Done.", "<think></think><think>{}</think>\nDone."],
)
def test_a_call_that_is_only_thought_of_is_not_made(form):
    assert read(form.format(FAMILIES["Hermes"])) == ([], "Done.")


def test_reasoning_that_never_ends_is_no_answer():
    assert read("<think>Shall I say that") == ([], "")


PIECES = sorted(
    {piece for text in FAMILIES.values() for piece in text.replace(">", ">\0").replace(" ", " \0").split("\0")}
)


@given(st.lists(st.sampled_from([*PIECES, "<think>", "</think>", "[" * 2000]) | st.text(max_size=3), max_size=12))
def test_no_text_makes_a_repair_fail(pieces):
    calls, text = read("".join(pieces))

    assert isinstance(text, str)
    assert all(isinstance(name, str) and isinstance(arguments, dict) for name, arguments in calls)


@given(st.text().filter(lambda text: "</tool_call>" not in text and "<tool_call>" not in text))
def test_any_argument_survives_being_lifted(value):
    written = json.dumps({"name": "Flats__find", "arguments": {"zip": value}})

    assert read(f"<tool_call>{written}</tool_call>")[0] == [("Flats__find", {"zip": value})]
