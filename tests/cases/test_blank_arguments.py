"""A blank that an app takes for nothing is never held against the agent."""

from pathlib import Path

import pytest

from are_arena import evaluate
from tests.support.episodes import run
from tests.support.scenarios import call, expect, scenario

CASES = Path(__file__).parent
REQUIRED = {
    "Chats__send_message": {"user_id": "tom"},
    "Chats__create_group_conversation": {"user_ids": ["tom", "ada"]},
    "Contacts__add_new_contact": {"first_name": "Omar", "last_name": "Diaz"},
    "Calendar__add_calendar_event": {"title": "Tea"},
    "Emails__send_email": {"subject": "Tea"},
    "Cabs__order_ride": {"start_location": "home", "end_location": "Pier 4", "service_type": "Van"},
}


def test_a_blank_attachment_path_passes(tmp_path):
    model = f"script:{CASES / 'blank_attachment.jsonl'}"

    [row] = evaluate(CASES / "say_hi.yaml", model=model, out=tmp_path, progress=False, report=False).rows

    assert row.status == "passed"


@pytest.mark.parametrize(("tool", "required"), REQUIRED.items())
def test_a_blank_for_any_optional_argument_is_refused_or_passes(tool, required):
    task = scenario(expect("action", tool, **required))
    optional = [name for name, each in task.tools[tool].spec.signature.parameters.items() if each.default is None]

    for name in optional:
        for blank in (None, "", " ", [], [""]):
            trace = run(task, [call(tool, **required, **{name: blank})])
            assert trace.tool_calls[0].error or trace.status == "passed", (name, blank)


@pytest.mark.parametrize(
    ("tool", "name", "oracle", "agent", "status"),
    [
        ("Chats__send_message", "attachment_path", "", None, "passed"),
        ("Chats__send_message", "attachment_path", "Documents/plan.txt", "", "failed"),
        ("Chats__send_message", "attachment_path", "", "Documents/plan.txt", "failed"),
        ("Contacts__add_new_contact", "phone", "+1 555", "", "failed"),
        ("Calendar__add_calendar_event", "attendees", ["Tom Reed"], ["Tom Reed", ""], "passed"),
        ("Calendar__add_calendar_event", "attendees", ["Tom Reed"], [""], "failed"),
    ],
)
def test_a_blank_stands_only_for_nothing(tool, name, oracle, agent, status):
    task = scenario(expect("action", tool, **REQUIRED[tool], **{name: oracle}))

    assert run(task, [call(tool, **REQUIRED[tool], **{name: agent})]).status == status
