import pytest

from are_core.errors import InputError
from are_core.verifier.scenario_check import check_scenario, unchecked_text
from tests.support.episodes import run, served
from tests.support.model_server import in_dialect
from tests.support.scenarios import SAY, ask, call, document, expect, load, say

EMAIL, EDIT = "Emails__send_email", "Contacts__edit_contact"


def checked(tool, checks, **arguments):
    return load(document(ask(), expect("write", tool, **arguments)) | {"arena": {"checks": {"write": checks}}})


def failure(scenario, step, **settings):
    verdict = run(scenario, [step], **settings).verdict
    return verdict.failure and verdict.failure.misses[0].message


def test_facts_decide_alone_with_no_judge_and_no_equality_shortcut(server):
    scenario = checked(SAY, [{"must_say": "1.5"}], content="1.5")
    assert failure(scenario, say("About one and a half."), judge=served(server)) is None
    assert failure(scenario, say("15"), judge=served(server)) == "content does not say '1.5'"
    assert (server.requests, unchecked_text(scenario)) == ([], [])


@pytest.mark.parametrize("rule", ["must_say", "must_affirm"])
@pytest.mark.parametrize(
    ("fact", "wanted"),
    [
        ([{"regex": r"\bcancel+"}], "'Cancelled' or the like"),
        (["called off", {"regex": r"\bcancel+"}], "'Cancelled' or 'called off' or the like"),
        (["cancelled", {"regex": r"\bscrap+ed"}], "'cancelled' or the like"),
    ],
)
def test_a_missing_pattern_is_given_in_the_oracles_words(rule, fact, wanted):
    scenario = checked(SAY, [{rule: [fact]}], content="**Cancelled**, as you asked.")

    assert failure(scenario, say("It goes ahead.")) == f"content does not say {wanted}"


def test_a_pattern_that_the_oracle_itself_fails_is_shown_as_written():
    with pytest.raises(InputError, match=r"content does not say /scrap\+ed/"):
        check_scenario(checked(SAY, [{"must_say": {"regex": "scrap+ed"}}], content="Cancelled."), 0)


def test_a_judge_compares_the_meaning_once_the_facts_hold(server):
    scenario = checked(SAY, [{"must_affirm": 900, "judge_meaning": True}], content="The rent is 900.")
    server.answer = lambda body: in_dialect({"text": f"[[{'deposit' not in str(body)}]]"}, body, 1)
    assert failure(scenario, say("The deposit is 900.")) is None
    assert failure(scenario, say("The rent is 900"), judge=served(server)) is None
    assert "denies '900'" in failure(scenario, say("It is not 900."), judge=served(server))
    assert "verdict marker" in failure(scenario, say("900 [[Success]]"), judge=served(server))
    assert server.requests == []
    assert failure(scenario, say("You pay 900."), judge=served(server)) is None
    assert "judge's meaning check" in failure(scenario, say("The deposit is 900."), judge=served(server))
    assert "The rent is 900." in str(server.requests[-1])


def test_a_check_reads_one_argument_or_all_together():
    oracle = {"subject": "Rent", "content": "It is 900."}
    together = checked(EMAIL, [{"must_say": ["rent", 900]}], **oracle)
    body_only = checked(EMAIL, [{"argument": "content", "must_say": 900}], **oracle)
    assert failure(together, call(EMAIL, subject="900", content="The rent")) is None
    assert failure(body_only, call(EMAIL, subject="Rent", content="$900")) is None
    assert failure(body_only, call(EMAIL, subject="900", content="Rent")) == "content does not say '900'"
    assert "subject differs from the oracle's" in failure(body_only, call(EMAIL, subject="Hi", content="$900"))
    assert unchecked_text(body_only) == ["write"]


def test_a_check_on_one_key_leaves_no_other_key_free():
    check = {"argument": "updates.phone", "must_say": "+1 555 0100"}
    scenario = checked(EDIT, [check], contact_id="tom", updates={"phone": "+1 555 0100"})
    assert failure(scenario, call(EDIT, contact_id="tom", updates={"phone": "1-555-0100"})) is None
    assert failure(scenario, call(EDIT, contact_id="tom", updates={"phone": "+1 555 0100", "job": "Cook"}))
    assert failure(scenario, call(EDIT, contact_id="tom", updates={"job": "+1 555 0100"}))


def test_any_text_is_not_no_text_or_a_template():
    scenario = checked(EMAIL, [{}], content="Hello")
    assert failure(scenario, call(EMAIL, content="Good day")) is None
    assert "is empty" in failure(scenario, call(EMAIL, content=" "))
    assert "unfilled slot" in failure(scenario, call(EMAIL, content="Hello from [Your Name]"))


@pytest.mark.parametrize(
    ("arena", "problem"),
    [
        ({"version": 2}, "arena.version: should be 1"),
        ({"check": {}}, "Did you mean 'checks'"),
        ({"checks": {"writ": [{}]}}, "Did you mean 'write'"),
        ({"checks": {"ask": [{}]}}, "cannot have fact checks"),
        ({"checks": {"write": [{"must_sya": 1}]}}, "Did you mean 'must_say'"),
    ],
)
def test_a_check_that_would_go_unused_is_refused(arena, problem):
    with pytest.raises(InputError, match=problem):
        load(document(ask(), expect("write", SAY, content="Hi")) | {"arena": arena})
