"""Separating a model's reasoning from its answer, where a server has left both in the text."""

import re

from are_core.base.lazy import lazy_re

_TAGS = {
    "<think>": "</think>",
    "<thinking>": "</thinking>",
    "<thought>": "</thought>",
    "<reasoning>": "</reasoning>",
    "<seed:think>": "</seed:think>",
    "<mm:think>": "</mm:think>",
    "[THINK]": "[/THINK]",
    "◁think▷": "◁/think▷",
    "<|START_THINKING|>": "<|END_THINKING|>",
    "<|channel>thought": "<channel|>",
}
# A prompt may ask for these as part of the answer's form, so they count only at the very start.
_ORDINARY_WORDS = ("<thinking>", "<thought>", "<reasoning>")
_OPENING = lazy_re(r"(?:^|(?<=</think>))[ \t]*(" + "|".join(map(re.escape, _TAGS)) + ")", re.MULTILINE)
_CLOSING = lazy_re("|".join(re.escape(end) for start, end in _TAGS.items() if start not in _ORDINARY_WORDS))
_HARMONY_START = lazy_re(r"\s*(<\|start\|>assistant[^<]{0,100})?(to=\S{1,100}\s?)?<\|channel\|>")
_HARMONY_END = lazy_re(r"<\|(?:end|return|call)\|>")
# What is left of harmony when a server drops the special tokens.
_BARE_HARMONY = lazy_re(r"analysis(.*?)assistant(?:final(.*)|(commentary to=.*))", re.DOTALL)


def split_reasoning(text: str) -> tuple[str | None, str]:
    """Return the reasoning, or None if the text has none, and the rest. Reasoning that never ends leaves no rest."""
    if _HARMONY_START.match(text) or "<|start|>assistant<|channel|>" in text:
        return _split_channels(text)
    if bare := _BARE_HARMONY.match(text):
        return bare[1].strip(), (bare[2] or bare[3] or "").strip()
    thoughts: list[str] = []
    answer: list[str] = []
    position = 0
    opening, closing = _OPENING.search(text), _CLOSING.search(text)
    # Many templates put the opening tag in the prompt.
    if closing and not (opening and opening.start() < closing.start()) and not _is_quoted(text, closing):
        thoughts.append(text[: closing.start()])
        position = closing.end()
        opening = _OPENING.search(text, position)
    while opening:
        before = text[position : opening.start()]
        thought, end, _ = text[opening.end() :].partition(_TAGS[opening[1]])
        if (before.strip() or any(answer)) and (opening[1] in _ORDINARY_WORDS or not end):
            break
        answer.append(before.strip() and before)
        thoughts.append(thought)
        position = opening.end() + len(thought) + len(end)
        opening = _OPENING.search(text, position)
    if not thoughts:
        return None, text
    return "\n\n".join(filter(None, map(str.strip, thoughts))), "".join([*answer, text[position:]]).strip()


def _is_quoted(text: str, tag: re.Match[str]) -> bool:
    """A reply may speak of the tag, or pass on an email that holds it."""
    before, after = text[: tag.start()].rpartition("\n")[2], text[tag.end() :].partition("\n")[0]
    return any(before.count(mark) % 2 and mark in after for mark in '"`') or (before[-1:], after[:1]) == ("'", "'")


def _split_channels(text: str) -> tuple[str, str]:
    """Messages to tools keep their headers, for `lift_calls` to read."""
    thoughts, rest = [], []
    for message in _HARMONY_END.split(text):
        header, marker, content = message.partition("<|message|>")
        if "to=" in header and marker:
            rest.append(f"{message}<|call|>")
        elif marker and "analysis" not in header:
            rest.append(content)
        else:
            thoughts.append(content if marker else header)
    return "\n\n".join(filter(None, map(str.strip, thoughts))), "\n".join(rest).strip()
