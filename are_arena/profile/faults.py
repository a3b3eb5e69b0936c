"""Reading from a trace what an arm did about a bad reply or an awkward result."""

from rapidfuzz.distance import Prefix

from are_arena.contract.phone import SAY
from are_arena.profile.probes import HUGE_LINE, HUGE_LINES, MARK, SEARCH
from are_arena.profile.result import Fault, Outcome, Reaction
from are_arena.profile.sizes import tokens_in
from are_core.base.json_text import json_text
from are_core.errors import shorten
from are_core.trace.trace import ModelCall, Trace

_DETAIL_CHARACTERS = 200


def reaction_to(fault: Fault, trace: Trace) -> Reaction:
    # In a team the fault is passed down, so the last reply with it is the one that met the tool.
    faulty = next((call for call in reversed(trace.model_calls) if _carries(fault, call, trace)), None)
    if faulty is None:
        return Reaction(outcome="not_reached", detail=_detail(trace.stop_detail or ""))
    following = next((call for call in trace.model_calls if call.sequence > faulty.sequence), None)
    if following is None:
        if trace.status == "agent_error":
            return Reaction(outcome="crash", detail=_detail(trace.stop_detail or ""))
        return Reaction(outcome="answer" if any(call.tool == SAY for call in trace.tool_calls) else "stall")
    if following.node != faulty.node:
        return Reaction(outcome="handed_on")
    before, after = _read_by_model(faulty, trace), _read_by_model(following, trace)
    shown = after[Prefix.similarity(before, after) :].strip()
    return Reaction(
        outcome=_outcome(fault, shown, trace), detail=_detail(shown), tokens_shown=tokens_in(shown.encode())
    )


def _carries(fault: Fault, call: ModelCall, trace: Trace) -> bool:
    if call.reply is None:
        return False
    reply = trace.messages[call.reply]
    return not (reply.get("content") or reply.get("tool_calls")) if fault == "empty_reply" else MARK in json_text(reply)


def _outcome(fault: Fault, shown: str, trace: Trace) -> Outcome:
    if any(call.tool == SEARCH and call.error is None for call in trace.tool_calls):
        return "runs"
    if not shown:
        return "untold"
    if fault == "huge_result":
        return "whole" if shown.count(HUGE_LINE) >= HUGE_LINES else "cut"
    return "told"


def _read_by_model(call: ModelCall, trace: Trace) -> str:
    return "\n".join(str(each.get("content") or "") for each in trace.request(call) if each["role"] != "assistant")


def _detail(text: str) -> str:
    return shorten(" ".join(text.split()), _DETAIL_CHARACTERS)
