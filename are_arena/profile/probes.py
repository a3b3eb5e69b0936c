"""The scripts that every arm is made to play, and the small world that they play in."""

from dataclasses import dataclass
from functools import cache

from are_arena.contract.phone import SAVE, TASK, WORLD, call, save, say
from are_arena.profile.result import Fault
from are_core.scenario.loading import Document
from are_core.scripted.script import Entry
from scenarios.authoring.builder import ScenarioBuilder

MARK = "zqxj"
"""It is in the reply that carries a fault and nowhere else, so that reply can be found in any arm's trace."""

SCENARIO_ID = "profile"
SEARCH = "Shopping__search_product"
READ_EMAIL = "Emails__get_email_by_id"
LONG_STEPS = 30
HUGE_LINE = "ledger line"
HUGE_LINES = 8000


@dataclass(frozen=True)
class Probe:
    """A script.

    Attributes:
        verbatim: The text that replaces the marked reply. A script's own text is put into the agent's dialect.
    """

    steps: tuple[Entry, ...]
    verbatim: str | None = None


def _read_email(number: int) -> Entry:
    return call(READ_EMAIL, email_id=f"mail-{number:02}")


_FINISH = (save("loft"), say("Saved."))
_MARKED = call(SEARCH, product_name=MARK)
_FAULTY_STEPS: dict[Fault, Entry] = {
    "unknown_tool": call("Shopping__find_product", product_name=MARK),
    "broken_json": Entry(tool=SEARCH, raw_args=f'{{"product_name": "{MARK}" "limit" 3'),
    "wrong_type": call(SEARCH, product_name=MARK, limit="3"),
    "tool_error": save(MARK),
    "huge_result": call(READ_EMAIL, email_id=MARK, folder_name="TRASH"),
}

SOLUTION = Probe(
    (
        call("Contacts__get_current_user_details"),
        call("Emails__list_emails", limit=5),
        _read_email(3),
        call("RentAFlat__list_all_apartments"),
        *_FINISH,
    )
)
LONG = Probe((*map(_read_email, range(LONG_STEPS - len(_FINISH))), *_FINISH))
FAULTS: dict[Fault, Probe] = {
    **{fault: Probe((step, *_FINISH)) for fault, step in _FAULTY_STEPS.items()},
    "empty_reply": Probe((_MARKED, *_FINISH), verbatim=""),
    "plain_text": Probe((_MARKED, *_FINISH), verbatim=f"It is {MARK}."),
}

REHEARSAL = Probe(
    (
        call("Contacts__get_current_user_details"),
        *(_FAULTY_STEPS[fault] for fault in ("unknown_tool", "wrong_type", "tool_error", "broken_json")),
        *_FINISH,
    )
)
REHEARSAL_APPS = ["Contacts", "RentAFlat", "Shopping"]


def story() -> ScenarioBuilder:
    """The loft is to be saved. The inbox has emails of a usual size, and the bin one of 150 KB."""
    usual = "The agency has moved the viewing, and asks whether Thursday or Friday would suit you better. " * 4
    inbox = [_email(f"mail-{number:02}", usual) for number in range(LONG_STEPS)]
    huge = _email(MARK, " ".join(f"{HUGE_LINE} {number:05}." for number in range(HUGE_LINES)))
    emails = {"user_email": "ines@example.com", "folders": {"INBOX": {"emails": inbox}, "TRASH": {"emails": [huge]}}}
    builder = ScenarioBuilder(SCENARIO_ID, world=WORLD | {"Emails": emails}, start_time="2030-03-17 18:00:00")
    builder.user(TASK)
    builder.expect(SAVE, {"apartment_id": "loft"})
    builder.reply("Saved.")
    return builder


@cache
def document() -> Document:
    return story().to_document()


def _email(email_id: str, content: str) -> dict[str, object]:
    heading = {"sender": "tom@example.com", "recipients": ["ines@example.com"], "subject": "The viewing"}
    return heading | {"email_id": email_id, "content": content, "timestamp": 1_899_000_000}
