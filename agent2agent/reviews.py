"""Holding each write back until the writer's reviewers have approved it."""

import re
from collections.abc import Sequence
from dataclasses import replace

from pydantic_core import to_jsonable_python

from agent2agent.delegations import Delegations
from agent2agent.instructions import review_task
from are_core.base.json_text import json_text
from are_core.episode.context import AgentContext
from are_core.episode.toolbox import BoundTool, WriteRefused
from are_core.scenario.scenario import AppTool
from are_core.trace.trace import ToolCall

_CLAUSE_ENDS = re.compile(r"[\n.!:;,(\u2013\u2014]| - |(?<=\?) |\b(?:because|since|so)\b")
_WORDS = re.compile(r"[^\W_]+|\?")
# As in "Approve: no" and "Approved, provided that Tom agrees".
_TAKEN_BACK = re.compile(
    r"approved?[*_`]* *[:,(] *(?:(?:no|false)\W*$|(?:but )?(?:only )?(?:if|provided|unless)\b)",
    re.IGNORECASE | re.MULTILINE,
)
# As in "I cannot, on these facts, approve". In capitals the word is a verdict, whatever comes before it.
_NEGATED = re.compile(r"(?:not|n['\u2019]t|never)\b[^\n.!:;]{0,200}(?<!\bI )approve\W*$")
_APPROVALS = {"approve", "approved", "i approve"}
_REFUSALS = {"refuse", "refused", "i refuse", "reject", "rejected"}
_HEADINGS = {"", "verdict", "decision", "answer", "final answer"}


def approves(answer: str) -> bool:
    """Tell whether an answer begins or ends with an approval, and holds no refusal. An unclear one does not."""
    clauses = [" ".join(_WORDS.findall(each.lower())) for each in _CLAUSE_ENDS.split(answer)]
    said = [each for each in clauses if each not in _HEADINGS]
    opening = [] if _TAKEN_BACK.search(answer) else said[:1]
    closing = [] if _NEGATED.search(answer) else said[-1:]
    return not _APPROVALS.isdisjoint(opening + closing) and _REFUSALS.isdisjoint(said)


def under_review(tool: AppTool, bound: BoundTool, reviewers: Sequence[str], delegations: Delegations) -> BoundTool:
    """Return a writing tool that first asks each reviewer in turn."""

    def run(writer: AgentContext, call: ToolCall) -> object:
        episode, calls = writer.episode, writer.episode.trace.tool_calls
        arguments = tool.spec.signature.bind(call.arguments, strict=not tool.spec.lenient)
        # The verifier takes a write's time and order from its record, so it is recorded once the reviews are over.
        calls.remove(call)
        try:
            for reviewer in reviewers:
                proposed = {"tool": call.tool, "arguments": call.arguments}
                calls.append(asking := ToolCall(**writer.stamp(), tool=f"{reviewer}__review", arguments=proposed))
                review = delegations.give(writer, reviewer, asking, review_task(bound.tool, call.arguments))
                writer.suspend(wakes_when=lambda: review.end_time is not None)  # noqa: B023 - used before the next
                asking.result, review.approved = review.answer, approves(review.answer or "")
                if not review.approved:
                    call.arguments = to_jsonable_python(arguments)
                    raise WriteRefused(f"{reviewer} refused this, so nothing has changed: {json_text(review.answer)}")
        finally:
            if not writer.is_closed:
                stamp = episode.world.stamp()
                call.sequence, call.time = stamp["sequence"], stamp["time"]
                calls.append(call)
        return bound.run(writer, call)

    return replace(bound, run=run)
