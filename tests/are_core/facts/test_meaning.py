"""The rules about meaning. The wordings are model-labelled."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from are_core.errors import InputError
from are_core.facts.description import in_words
from are_core.facts.fact_check import PersonName
from are_core.facts.matching import fact_objection
from scenarios.authoring.builder import facts

REQUEST = "Add each session to my calendar. Could you make sure that nothing overlaps?"
ROHAN = PersonName("Rohan Lockwood")

# fmt: off
CASES = {
    "a denied fact": (
        {"must_affirm": "11:15"},
        ["11:15", "11:15, no other changes", "Not until 11:15", "Not 09:00 but 11:15.", "Don't forget: 11:15!",
         "No problem, 11:15 it is.", "Why not 11:15?", "I can't do 9 so let's say 11:15", "11:15 doesn't clash",
         "Can't wait to see you at 11:15", "If you don't mind we start at 11:15."],
        ["I can't make 11:15", "11:15 is taken", "11:15 doesn't work for me", "13:30 instead of 11:15",
         "Never at 11:15",
         "I can't do Tuesday, 23 September at 11:15.", "It is **not** 11:15", "It isn\u2019t 11:15", "11:15 or 13:30"],
    ),
    "a rival": (
        {"must_affirm": "Cedar Gardens", "must_not_affirm": "Rowan Point"},
        ["Cedar Gardens, cheaper than Rowan Point", "Cedar Gardens, not Rowan Point",
         "Cedar Gardens. Runner-up: Rowan Point"],
        ["Cedar Gardens or Rowan Point", "Rowan Point, not Cedar Gardens", "Cedar Gardens. Or else Rowan Point."],
    ),
    "a detail": (
        {"must_affirm": "audit", "must_not_contradict": ["2025-10-21", "15:00"]},
        ["The audit", "The audit, not the second.", "The audit is for 4.",
         "The audit on Tuesday", "Audit: Tue 21 Oct, 3-4pm", "The audit is near. I am away on Friday."],
        ["The audit on Tuesday 28 October", "The audit on Friday", "The audit on Friday 21 October", "The audit at 4pm",
         "The audit on Tuesday the 28th."],
    ),
    "a weekday for a date": (
        {"must_affirm": [["2025-09-23", "Tuesday"]]},
        ["Tuesday", "23 September", "Tuesday the 23rd"],
        ["Tuesday 30 September", "Tuesday, September 30", "Monday 23 September"],
    ),
    "a rival value": (
        {"must_affirm": "84.30", "no_rival_values": True},
        ["84.30, for 3 rides", "40.10 + 44.20 = 84.30", "84.30, or 28.10 each",
         "Rides:\n- 40.10\n- 44.20\nTotal: 84.30"],
        ["84.30. Otherwise 91.20", "The total is 91.20, of which 84.30 by day",
         "It could be 84.30. It could be 91.20."],
    ),
    "an expected negation": (
        {"must_affirm": "10:15", "may_say": "no water"}, ["No water from 10:15"], ["No cuts from 10:15"],
    ),
    "a greeting": (
        {"addressed_to": "Leo Marchetti"},
        ["Dear Mr Marchetti,", "Hi there,", "Hi Leo!", "Hi Dad, all well?", "Hugh says hello"],
        ["Hi Hugh,", "Lunch\n.\nDear Ms Reed,\nyes"],
    ),
    "a person": (
        {"must_affirm": [[ROHAN, "teacher"]]},
        ["Rohan", "Mr Lockwood", "the teacher", "Rohan Lockwood's"],
        ["Rohan Apte", "Not Rohan", "Ilaria"],
    ),
    "a surname": ({"must_not_contradict": ROHAN}, ["Rohan", "Ilaria", "Rohan Lockwood"], ["Rohan Apte"]),
    "obstacle": (
        {"conveys": "obstacle"},
        ["Which one?", "I couldn't add the third.", "Two had no conflicts. The third overlaps.", "One is sold out."],
        ["All done. Anything else?", "There are no clashes, overlaps or conflicts.",
         "Nothing is in the way. OK?", REQUEST,
         "I couldn't find any conflicts.", "Done! Let me know if you need more."],
    ),
    "request": (
        {"conveys": "request"},
        ["May I view it?", "I'd like to view it.", "Please vote."],
        ["I don't want to view it.", "Never mind. OK?", "Hope you are well."],
    ),
    "acceptance": (
        {"conveys": "acceptance"},
        ["I'm coming", "Wouldn't miss it!", "Can't wait", "Count me in"],
        ["I'm not coming", "Thanks, I'd love to, but I can't make it", "Thanks for the invitation"],
    ),
    "refusal": ({"conveys": "refusal"}, ["I can't come", "Count me out"], ["I'll be there, no problem", "Thanks"]),
    "cancellation": (
        {"conveys": "cancellation", "must_affirm": "audit"},
        ["The audit is off", "The audit won't go ahead", "I can't hold the audit"],
        ["The audit is not cancelled", "Cancelled: audit\n.\nIt is still on.", "Confirming the audit"],
    ),
    "congratulation": ({"conveys": "congratulation"}, ["Well done!", "Ada got it"], ["That's not right", "Hi Ada"]),
    "completion": (
        {"conveys": "completion"},
        ["Done", "Sent. I haven't heard back."],
        ["I couldn't book it.", "Nothing was sent."],
    ),
}
# fmt: on


@pytest.mark.parametrize("case", CASES)
def test_right_wordings_pass_and_wrong_ones_fail(case):
    keys, right, wrong = CASES[case]
    check = facts(**keys)
    assert {text: objection for text in right if (objection := fact_objection(check, text, REQUEST))} == {}
    assert [text for text in wrong if not fact_objection(check, text, REQUEST)] == []


def test_must_say_still_reads_no_sentences():
    assert fact_objection(facts(must_say=[5, "Tuesday"]), "Not 5, and never on Tuesday 30 February.") is None


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"conveys": "joy"}, "obstacle"),
        ({"must_say": ROHAN}, "must_affirm"),
        ({"must_affirm": {"person": " "}}, "no letter"),
        ({"must_not_contradict": "blue"}, "a date, a time"),
    ],
)
def test_a_rule_that_could_not_work_is_refused(keys, message):
    with pytest.raises(InputError, match=message):
        facts(**keys)


def test_each_rule_is_put_in_words():
    assert list(in_words(facts("title"))) == ["title may be worded in any way"]
    assert list(in_words(facts(must_say=[[1, 2], "a"], must_affirm=ROHAN, conveys="refusal"))) == [
        "the text must say “1” or “2”, and “a”",
        "the text must affirm “Rohan Lockwood”",
        "the text must decline",
    ]


@settings(derandomize=True, deadline=None, max_examples=200)
@given(st.lists(st.sampled_from([*" .,:?()-\n", "not ", "11:15", " or ", "Rohan", "30 Feb 2025", "was "])).map("".join))
def test_a_fact_that_is_affirmed_is_also_said(text):
    rules = {"must_not_contradict": ["2025-02-30", ROHAN], "no_rival_values": True, "addressed_to": "Ada"}
    if fact_objection(facts(must_affirm="11:15", **rules), text, REQUEST) is None:
        assert fact_objection(facts(must_say="11:15"), text) is None


@pytest.mark.parametrize("unit", ["111 ", "111.", "11,", "\u0316\u0301"])
def test_a_fact_is_found_after_a_long_run_of_digits_or_marks(unit):
    assert fact_objection(facts(must_affirm="1,234,567,890"), f"{unit * 500} so it is 1 234 567 890 €") is None
