"""Teams whose members hand over by calling `transfer_to_NAME`, as LangGraph's and AutoGen's do."""

from are_core.models.provider import ModelRequest
from are_core.scripted.dialect import Dialect, Handoff, functions
from are_core.scripted.script import Entry

_PREFIX = "transfer_to_"


class TransferDialect(Dialect):
    """Each transfer is a way to pass work on."""

    def recognises(self, request: ModelRequest) -> bool:
        return any(each["name"].startswith(_PREFIX) for each in functions(request))

    def handoffs(self, request: ModelRequest, task: str) -> list[Handoff]:
        transfers = [
            Handoff(name.removeprefix(_PREFIX), each.get("description", ""), Entry(tool=name, args={}))
            for each in functions(request)
            if (name := each["name"]).startswith(_PREFIX)
        ]
        return [*super().handoffs(request, task), *transfers]
