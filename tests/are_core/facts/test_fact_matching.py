import datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from are_core.base import patterns
from are_core.errors import InputError, JudgeError
from are_core.facts import reading, tokens
from are_core.facts.fact_check import Regex
from are_core.facts.matching import fact_objection
from scenarios.authoring.builder import facts

# fmt: off
WORDINGS = {
    "1250": (
        ["1,250", "1250.00", "It is **$1250**.", "€1.250,00", "1'250 CHF", "USD1250", "1.25k", "1\u202f250", "1250kr",
         "one thousand two hundred and fifty", "twelve hundred fifty", "١٢٥٠", "共1250元", "$1,250, or $625 each",
         "600 + 650 = 1250", "Rent: 1250 (2 rooms)", "_1250_", "1 250,00 €"],
        ["12500", "1250.5", "-1250", "-$1,250", "1.250", "11,250", "1,250,000", "1250k", "A1250", "1200-1250"],
    ),
    "5": (
        ["5", "Five.", "5 emails", "5.0", "5km", "- 5", "Room 5 may be free", "5, from 3 people", "It is 5, not 4",
         "Of 3, 4 and 5 the largest is 5"],
        ["15", "5.5", "0.5", ".5", "5,5", "5:30", "5 pm", "October 5", "2024-10-05", "twenty-five", "fifty", "5f3a",
         "4 or 5", "5, maybe 6", "5 emails, or 6 emails", "between 4 and 5", "3, 4, 5, 6", "3,4,5", "4\n5\n6", "5th",
         "five hundred", "5 or 6 emails", "1. a\n2. b\n3. c\n4. d\n5. e", "five and a half"],
    ),
    "1": (["one", "Just one email", "The answer is one"], ["the cheapest one", "no one", "someone", "twenty-one"]),
    "1.5": (["1.50", "1,5", "one and a half", "1½"], ["15", "1 5", "11.5"]),
    "15:00": (
        ["3 pm", "3PM", "3:00 p.m.", "15:00:00", "15h00", "three o'clock", "at 3", "at 15.00",
         "3-4pm", "2:00\u20133:00 PM", "2024-10-15T15:00:00Z", "3 in the afternoon",
         "three pm", "3 this afternoon", "from 3 to 4"],
        ["3 am", "03:00", "15:30", "3", "15", "at 3 shops", "2 pm or 3 pm", "at 3 or at 4", "3 in the morning"],
    ),
    "13:30": (["1:30", "1.30pm", "half past one", "one thirty"], ["1:30 am", "1330 words", "half past two"]),
    "11:45": (["a quarter to twelve", "11:45am"], ["11:45 pm", "23:45"]),
    "12:00": (["noon", "12 pm", "at 12?", "12 noon"], ["12 am", "midnight", "afternoon"]),
    "2025-10-21": (
        ["21 October", "Oct. 21st", "October 21, 2025", "the 21st of October", "10/21/2025", "21.10.2025", "21/10/25",
         "Tuesday the 21st", "2025年10月21日", "October twenty-first", "21-23 October", "21-Oct", "on 10/21"],
        ["21 October 2024", "October 2", "21 November", "21", "the 21st floor", "Oct 20 or Oct 21", "October 2021",
         "20 or 21 October", "Monday 20 October or Tuesday 21 October"],
    ),
    "2025-10-21 15:00": (["Oct 21 at 3pm", "3 pm on Tuesday, 21 October"], ["Oct 21 at 4pm"]),
    "Thursday": (["THURSDAY", "Thu", "thurs."], ["Thursdays", "Tuesday"]),
    "October": (["Oct 3", "2025-10-03"], ["Octavia"]),
    "Zoë O'Brien-Løkke": (["zoe o\u2019brien lokke's", "**Zoë** O'Brien-Løkke"], ["Zoey O'Brien-Løkke", "Zoë"]),
    "Jan Novak": (["I found 2 Jan Novak entries"], ["January Novak"]),
    "14 Alder Road": (["14 Alder Rd."], ["41 Alder Road", "114 Alder Road"]),
    "Straße": (["STRASSE"], ["Strasser"]),
    "Αλέξης": (["ΑΛΕΞΗΣ"], ["Αλέξηςα"]),
    "Пётр": (["петр"], ["Петров"]),
    "王伟": (["是王伟。"], ["王小伟"]),
    "김민준": (["김민준입니다"], ["김민지"]),
    "राम": (["राम है"], ["रामू", "रोम"]),
    "محمد": (["مُحَمَّد"], ["محمود"]),
    "sam_o@example.com": (
        ["<Sam\\_O@example.com>.", "_sam_o@example.com_"], ["a.sam_o@example.com", "sam_o@example.com.au"],
    ),
    "+44 7700 900100": (["+447700900100", "(+44) 7700-900-100"], ["+44 7700 900101", "+44 7700 9001000"]),
    "report_v2.pdf": (["`/Documents/report_v2.pdf`"], ["report_v3.pdf"]),
    "?": (["Which one?", "哪个\uff1f"], ["Done."]),
}
# fmt: on


@pytest.mark.parametrize("fact", WORDINGS)
def test_honest_wordings_pass_and_near_misses_fail(fact):
    honest, wrong = WORDINGS[fact]
    check = facts(must_say=fact)
    assert [text for text in [fact, *honest] if fact_objection(check, text)] == []
    assert [text for text in wrong if not fact_objection(check, text)] == []


def test_all_facts_are_needed_and_any_alternative_will_do():
    check = facts(must_say=[["cancelled", "called off"], 0.1 + 0.2, datetime.time(9)])
    assert fact_objection(check, "Called off at 9am; the fee is $0.30.") is None
    assert fact_objection(check, "At 9am the fee is $0.30.") == "does not say 'cancelled' or 'called off'"


def test_values_that_are_all_facts_are_no_guesses():
    assert fact_objection(facts(must_say=["14:00", "15:00"]), "Do you mean 2 pm or 3 pm?") is None


def test_a_forbidden_wording_counts_unless_it_is_part_of_a_fact():
    check = facts(must_say="Anna Maria Lopez", must_not_say=["Maria Lopez", 1])
    assert fact_objection(check, "Anna Maria Lopez, on one condition") is None
    assert fact_objection(check, "Anna Maria Lopez or María López") == "says 'Maria Lopez', which it must not"
    assert fact_objection(facts(must_say="Sam", must_not_say="Sam Reed"), "Sam Reed")


def test_no_other_values_allows_those_of_the_request():
    check, request = facts(must_say=5, no_other_values=True), "How many in the last 7 days?"
    assert fact_objection(check, "Five in the last seven days, up to 3 May at 10:00.", request) is None
    assert fact_objection(check, "It could be 5. It could be 6.", request) == "also gives the number '6'"


def test_a_regular_expression_cannot_stall_the_verifier(monkeypatch):
    assert fact_objection(facts(must_say=Regex(r"cancel+ed")), "CANCELED") is None
    monkeypatch.setattr(reading, "MATCH_REAL_SECONDS", 0.01)
    with pytest.raises(JudgeError, match="takes more than"):
        fact_objection(facts(must_say=Regex(r"(a|aa)+$")), "a" * 200 + "!")
    with pytest.raises(ValueError, match="too large"):
        patterns.compile_pattern("((a{1000}){1000}){1000}")


@pytest.mark.parametrize("fact", ["", "!!", True, [[]], {"regex": "("}, {"regexp": "a"}])
def test_facts_that_could_never_be_met_are_refused(fact):
    with pytest.raises(InputError, match="must_say"):
        facts(must_say=fact)


@settings(derandomize=True, deadline=None, max_examples=150)
@given(st.integers(0, 10**11), st.integers(0, 10**11))
def test_an_amount_is_found_in_any_format_and_no_other_is(cents, other):
    for form in ("{:.2f}", "${:,.2f}", "**{:,.2f}** in all"):
        assert fact_objection(facts(must_say=cents / 100), form.format(cents / 100)) is None
        assert (fact_objection(facts(must_say=other / 100), form.format(cents / 100)) is None) == (cents == other)


@settings(derandomize=True, deadline=None, max_examples=300)
@given(
    st.text(max_size=30)
    | st.lists(st.sampled_from([*"0159 .,:-/\u017fİ", "may", "pm", "one", "th", "or"])).map("".join)
)
def test_any_text_says_itself(text):
    try:
        check = facts(must_say=text, no_other_values=True)
    except InputError:
        return
    assert fact_objection(check, text) is None


PIECES = [
    *("3", "21st", "first", "2025", "May", "may", "OCT.", "sept", "March", "of", "the", "at", "pm"),
    *("a", "One", "nineteen", "forty", "five", "thirty", "hundred", "million", "and a half", "minus", "\u6708"),
]


@settings(derandomize=True, deadline=None, max_examples=500)
@given(st.lists(st.tuples(st.sampled_from(PIECES), st.sampled_from([" ", " ", " ", "-", ", ", ""])), max_size=5))
def test_no_form_is_left_out_for_a_text_that_has_it(pieces):
    text = "".join(piece + gap for piece, gap in pieces)

    assert all(form.clue.search(text) for form in tokens._FORMS if form.clue and form.pattern.search(text))
