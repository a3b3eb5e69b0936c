"""A recorded run as the judge sees it, fitted to a number of tokens.

It holds what was done and nothing of who did it: no arm, no model, no reasoning and no oracle.
"""

from bisect import bisect_left
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Any

from are_core.base.dates import format_date
from are_core.base.json_text import json_text
from are_core.base.seeds import digest
from are_core.errors import ContextOverflow
from are_core.trace.trace import Action, Image, ToolCall, Trace

BYTES_PER_TOKEN = 3
TOKENS_PER_IMAGE = 1600

_TAG_BYTES = 80
_SHORTEST_CUT = 300
_MESSAGE_ALLOWANCE = 10
_FROM_USER, _TO_USER = "__send_message_to_agent", "__send_message_to_user"
_LONGEST_LIST = 12
_READ, _WRITE, _MESSAGE = range(3)


@dataclass(frozen=True)
class _Block:
    """A step, or something that happened between steps.

    Attributes:
        worth: Blocks of less worth are left out first. Those of the highest, messages, never are.
    """

    step: int | None
    tag: str
    heading: str
    fields: dict[str, str]
    worth: int
    images: Sequence[str] = ()

    def text(self, longest: int) -> str:
        return "\n".join([self.heading, *(f"{name}: {self._cut(text, longest)}" for name, text in self.fields.items())])

    def is_cut(self, longest: int) -> bool:
        return any(self._cut(text, longest) != text for text in self.fields.values())

    def _cut(self, text: str, longest: int) -> str:
        half = longest * (_MESSAGE_ALLOWANCE if self.worth == _MESSAGE else 1) // 2
        extra = len(text) - 2 * half
        return text if extra <= 50 else f"{text[:half]} [{extra} characters left out] {text[-half:]}"


@dataclass(frozen=True)
class Exhibit:
    """What fitted.

    Attributes:
        parts: The content of a chat message, as text and images.
        tokens: An estimate of their size.
        left_out: What did not fit, in sentences.
    """

    parts: list[dict[str, Any]]
    tokens: int
    screenshots: int
    left_out: list[str]


class Evidence:
    """The steps of one trace.

    Attributes:
        seal: A digest of all of it, which therefore no text inside can contain. Every tag ends in it.
    """

    def __init__(self, trace: Trace) -> None:
        self.step_count = len(trace.tool_calls)
        self._images = trace.images
        steps = {call.sequence: _step(number, call) for number, call in enumerate(trace.tool_calls, start=1)}
        events = {each.sequence: _event(each) for each in trace.events if each.kind != "noise" and not each.error}
        self._blocks = [block for _, block in sorted((steps | events).items())]
        self.seal = digest([[each.heading, each.fields, each.images] for each in self._blocks])[:16]

    def fit(self, tokens: int, most_screenshots: int) -> Exhibit:
        """Thin out screenshots, then shorten long texts, then drop steps from the middle. Raises `ContextOverflow`."""
        pictured = self._pictured()
        chosen = _spread(pictured, min(most_screenshots, tokens // 2 // TOKENS_PER_IMAGE))
        room = (tokens - len(chosen) * TOKENS_PER_IMAGE) * BYTES_PER_TOKEN
        blocks = self._kept_within(room, {step for step, _ in chosen})
        lengths = range(_SHORTEST_CUT, max(room, _SHORTEST_CUT) + 1)
        longest = lengths[_first(lengths, lambda each: _size(blocks, each) > room) - 1]
        kept = {block.step for block in blocks}
        chosen = [each for each in chosen if each[0] in kept]

        unseen = {key for block in self._blocks for key in block.images} - {key for _, key in chosen}
        omissions: dict[str, list[int | None]] = {
            "Long texts were shortened in": [each.step for each in blocks if each.is_cut(longest)],
            "Left out entirely:": [each.step for each in self._blocks if each.step and each.step not in kept],
            "Screenshots were left out of": [each.step for each in self._blocks if unseen.intersection(each.images)],
        }
        events = sum(not each.step for each in self._blocks) - sum(not each.step for each in blocks)
        omissions["Left out entirely:"] += [None] * events
        left_out = [f"{opening} {_listed(steps)}." for opening, steps in omissions.items() if steps]
        used = _size(blocks, longest) // BYTES_PER_TOKEN + len(chosen) * TOKENS_PER_IMAGE
        return Exhibit(self._parts(blocks, longest, chosen), used, len(chosen), left_out)

    def _pictured(self) -> list[tuple[int, str]]:
        """List each image with its step, but not one that repeats the one before it."""
        images = [(each.step, key) for each in self._blocks for key in each.images if each.step and key in self._images]
        return [next(run) for _key, run in groupby(images, key=lambda image: image[1])]

    def _kept_within(self, room: int, pictured: set[int]) -> list[_Block]:
        middle = len(self._blocks) / 2
        optional = [position for position, block in enumerate(self._blocks) if block.worth < _MESSAGE]
        optional.sort(key=lambda at: (self._blocks[at].step in pictured, self._blocks[at].worth, abs(at - middle)))

        def without(count: int) -> list[_Block]:
            dropped = set(optional[:count])
            return [block for position, block in enumerate(self._blocks) if position not in dropped]

        count = _first(range(len(optional) + 1), lambda each: _size(without(each), _SHORTEST_CUT) <= room)
        if count > len(optional):
            raise ContextOverflow("not even the messages fit")
        return without(count)

    def _parts(self, blocks: list[_Block], longest: int, chosen: list[tuple[int, str]]) -> list[dict[str, Any]]:
        parts: list[dict[str, Any]] = []
        for block in blocks:
            text = f"<{block.tag}-{self.seal}>\n{block.text(longest)}\n</{block.tag}-{self.seal}>"
            images = [_image_part(self._images[key]) for step, key in chosen if step == block.step]
            label = f"\n<screenshot-{self.seal} step={block.step}/>" if images else ""
            parts += [{"type": "text", "text": text + label}, *images]
        return parts


def _step(number: int, call: ToolCall) -> _Block:
    outcome = {"result": json_text(call.result)} if call.error is None else {"error": json_text(call.error)}
    by = "" if call.delegation is None else f", by the sub-agent {call.node}"
    is_message = call.tool.endswith(_TO_USER) and call.error is None
    return _Block(
        number,
        "step",
        f"Step {number}, at {format_date(call.time)}{by}",
        {"tool": json_text(call.tool), "arguments": json_text(call.arguments), **outcome},
        _MESSAGE if is_message else _WRITE if call.write and call.error is None else _READ,
        call.images,
    )


def _event(event: Action) -> _Block:
    when = f"At {format_date(event.time)}"
    if event.tool.endswith(_FROM_USER):
        return _Block(None, "user", when, {"message": json_text(event.arguments.get("content"))}, _MESSAGE)
    return _Block(None, "event", when, {"event": event.tool, "details": json_text(event.arguments)}, _WRITE)


def _image_part(image: Image) -> dict[str, Any]:
    return {"type": "image_url", "image_url": {"url": f"data:{image.media_type};base64,{image.data}"}}


def _size(blocks: Iterable[_Block], longest: int) -> int:
    return sum(len(block.text(longest).encode()) + _TAG_BYTES for block in blocks)


def _first(candidates: range, holds: Callable[[int], bool]) -> int:
    """Return the position from which on a condition holds."""
    return bisect_left(candidates, True, key=holds)


def _spread(images: list[tuple[int, str]], count: int) -> list[tuple[int, str]]:
    """Choose evenly, and always the last, which shows how things ended."""
    count = max(min(count, len(images)), 0)
    return [images[len(images) * place // count - 1] for place in range(1, count + 1)]


def _listed(steps: Sequence[int | None]) -> str:
    """Write step numbers as ranges. None stands for something that is no step."""
    numbers = [step for step in steps if step]
    runs = [[step for _, step in run] for _, run in groupby(enumerate(numbers), key=lambda pair: pair[1] - pair[0])]
    ranges = [f"{run[0]}-{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs]
    if len(ranges) > _LONGEST_LIST:
        listed = f"{len(numbers)} of the steps {numbers[0]}-{numbers[-1]}"
    else:
        listed = f"step{'s' * (len(numbers) > 1)} {', '.join(ranges)}" if numbers else ""
    others = len(steps) - len(numbers)
    return " and ".join(filter(None, [listed, f"{others} of the events and user messages" if others else ""]))
