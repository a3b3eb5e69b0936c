"""What a scripted model must know of AutoGen. This does not import the framework."""

from are_core.models.provider import ModelRequest
from are_core.scripted.dialect import Dialect, Handoff, functions, system_prompt
from are_core.scripted.script import Entry, Step

STOP_WORD = "TERMINATE"
_HANDOFF_PREFIX = "transfer_to_"


class TeamDialect(Dialect):
    """Members hand over with `transfer_to_NAME`, and a team talks on until one of them says the stop word."""

    def recognises(self, request: ModelRequest) -> bool:
        return STOP_WORD in system_prompt(request) or bool(_transfers(request))

    def handoffs(self, request: ModelRequest, task: str) -> list[Handoff]:
        ways = {each.tool: each for each in (*super().handoffs(request, task), *_transfers(request))}
        return [ways[each["name"]] for each in functions(request) if each["name"] in ways]

    def answer_to_caller(self, step: Step, request: ModelRequest) -> Step:
        return [*step, Entry(text=STOP_WORD)] if STOP_WORD in system_prompt(request) else step


def _transfers(request: ModelRequest) -> list[Handoff]:
    named = (each for each in functions(request) if each["name"].startswith(_HANDOFF_PREFIX))
    return [Handoff(each["name"], each.get("description", ""), {}) for each in named]
