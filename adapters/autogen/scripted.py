"""What a scripted model must know of AutoGen. This does not import the framework."""

import re

from adapters.transfers import TransferDialect
from are_core.base.json_text import json_text
from are_core.models.provider import ModelRequest
from are_core.scripted.dialect import Dialect, Handoff, system_prompt
from are_core.scripted.script import Entry, Step

STOP_WORD = "TERMINATE"

_CANDIDATES = re.compile(r"select\b[^\n\[]*from:? \[('\w+'(?:, '\w+')*)\]", re.IGNORECASE)
_LEDGER_CANDIDATES = re.compile(r"Who should speak next\? \(select from: (.*)\)")
_SURVEY = "pre-survey"


class TeamDialect(TransferDialect):
    """A team talks on until one of its members says the stop word."""

    def recognises(self, request: ModelRequest) -> bool:
        return STOP_WORD in system_prompt(request)

    def answer_to_caller(self, step: Step, request: ModelRequest) -> Step:
        return [*step, Entry(text=STOP_WORD)]


class SelectorDialect(Dialect):
    """`SelectorGroupChat` asks for the name of the next speaker."""

    def recognises(self, request: ModelRequest) -> bool:
        return bool(_candidates(request, _CANDIDATES))

    def takes_answer(self, request: ModelRequest) -> bool:
        return False

    def handoffs(self, request: ModelRequest, task: str) -> list[Handoff]:
        return [Handoff(name, _role(request, name), Entry(text=name)) for name in _candidates(request, _CANDIDATES)]


class LedgerDialect(Dialect):
    """`MagenticOneGroupChat` asks for facts and a plan in any words, and then for a ledger in JSON at every turn."""

    def recognises(self, request: ModelRequest) -> bool:
        return bool(_candidates(request, _LEDGER_CANDIDATES)) or _SURVEY in _text(request)

    def takes_answer(self, request: ModelRequest) -> bool:
        return False

    def handoffs(self, request: ModelRequest, task: str) -> list[Handoff]:
        names = _candidates(request, _LEDGER_CANDIDATES)
        return [Handoff(name, _role(request, name), _ledger(name, task, is_satisfied=False)) for name in names]

    def wrap_up(self, request: ModelRequest, answer: str = "") -> Entry | None:
        names = _candidates(request, _LEDGER_CANDIDATES)
        return _ledger(names[0], "", is_satisfied=True) if names else None


def _text(request: ModelRequest) -> str:
    """Return what an orchestrator's own request says. A request with tools is a member's."""
    return "" if request.tools else "\n".join(str(each.get("content")) for each in request.messages)


def _candidates(request: ModelRequest, listed: re.Pattern[str]) -> list[str]:
    found = listed.findall(_text(request))
    return re.findall(r"\w+", found[-1]) if found else []


def _role(request: ModelRequest, name: str) -> str:
    found = re.search(rf"^{name}: (.*)", _text(request), re.MULTILINE)
    return found[1] if found else ""


def _ledger(speaker: str, instruction: str, *, is_satisfied: bool) -> Entry:
    answers = {
        "is_request_satisfied": is_satisfied,
        "is_in_loop": False,
        "is_progress_being_made": True,
        "next_speaker": speaker,
        "instruction_or_question": instruction,
    }
    return Entry(text=json_text({key: {"reason": "Scripted.", "answer": each} for key, each in answers.items()}))
