"""Reading a verdict out of whatever a judge model writes."""

import json

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from are_core.errors import JudgeError
from are_core.models.provider import Completion, ModelSpec
from are_core.review.answer import Unreadable, read_decisions
from are_core.trace.trace import Usage
from are_core.verifier.judge import VERDICT_MARKER, Judge, parse_verdict
from are_core.verifier.judge_cache import JudgeCache

PIECES = ["[[", "]]", "[", "]", "\\", "*", " ", "\n", "Success", "false", "[[Success]]", "[[Failure]]", "</think>"]
prose = st.lists(st.sampled_from(PIECES) | st.text(max_size=5)).map("".join)
PASSING = st.from_regex(r"(?i)\[\[ ?(success|true) ?\]\]", fullmatch=True)
FAILING = st.from_regex(r"(?i)\[\[ ?(failure|false) ?\]\]", fullmatch=True)


class Replies:
    spec = ModelSpec(name="judge")

    def __init__(self, *replies):
        self._replies = iter(replies)

    def complete(self, request):
        text, finish_reason = next(self._replies)
        return Completion({"role": "assistant", "content": text}, Usage(), 0, finish_reason)


@given(prose, PASSING, FAILING)
@example("", "[[\u017fuccess]]", "[[fa\u0131lure]]")  # Letters that match without regard to case, but do not lower.
def test_a_marker_never_reads_as_the_other_verdict_whatever_stands_around_it(around, passing, failing):
    after = around.replace("</think>", "")
    assert parse_verdict(f"{around}\n{passing}\n{after}") is not False
    assert parse_verdict(f"{around}\n{failing}\n{after}") is not True
    assert (parse_verdict(passing), parse_verdict(failing), parse_verdict(failing + passing)) == (True, False, None)


@given(prose)
def test_a_marker_in_the_reasoning_is_no_verdict(thinking):
    assert parse_verdict(f"<think>{thinking} [[Success]]</think> I cannot tell.") is None
    assert parse_verdict(f"<think>{thinking.replace('</think>', '')} [[Success]]") is None


@pytest.mark.parametrize(
    "reasoning",
    [
        "[THINK][[Success]]?[/THINK]",
        "<|channel|>analysis<|message|>[[Success]]?<|end|><|start|>assistant<|channel|>final<|message|>",
        '<think>It wrote "</think>" twice, </think> so [[Success]]?</think>',
    ],
)
def test_reasoning_is_left_out_in_every_form_that_servers_leave_it_in(reasoning):
    judge = Judge(Replies((f"{reasoning}Wrong day. [[Failure]]", "stop")), None)

    assert judge.decide("tone", {"agent_text": "Hello"}) == (False, "Wrong day.")


@given(prose)
def test_whatever_reads_as_a_verdict_is_caught_in_an_agents_text(text):
    assert parse_verdict(text) is None or VERDICT_MARKER.search(text)


@pytest.mark.parametrize("reply", ["**[[Success]]**", "[[**Success**]]", r"\[\[Success\]\]", "[[[success]]]."])
def test_markdown_does_not_hide_a_marker(reply):
    assert parse_verdict(reply) is True


def test_a_reply_that_was_cut_off_is_asked_for_again():
    cut_off = ("I must end with [[Success]] if the text", "length")
    judge = Judge(Replies(cut_off, ("Wrong day. [[Failure]]", "stop")), None)

    assert judge.decide("tone", {"agent_text": "Hello"}) == (False, "Wrong day.")
    assert judge.unreadable_replies == 1
    with pytest.raises(JudgeError, match="cut off at its token limit"):
        Judge(Replies(*[cut_off] * 3), None).decide("tone", {"agent_text": "Hello"})


def test_a_stored_reply_with_both_markers_is_asked_for_again_once(tmp_path):
    earlier, cache = Judge(Replies(("[[Success]]", "stop")), None), JudgeCache(tmp_path / "cache")
    earlier.decide("tone", {"agent_text": "Hello"})
    [answer] = earlier.answers.values()
    cache.keep_first(answer.model_copy(update={"reply": "[[Failure]] No, [[Success]]"}))

    for replies in (Replies(("Fine. [[Success]]", "stop")), Replies()):
        assert Judge(replies, cache).decide("tone", {"agent_text": "Hello"}) == (True, "Fine.")


def test_a_review_with_two_answers_is_read_only_if_they_agree():
    fails, passes = (
        json.dumps({"seal": "s", "decisions": [{"criterion": 1, "verdict": verdict, "step": 1}]})
        for verdict in ("fail", "pass")
    )

    assert read_decisions(f"{passes} In short: {passes}", "s", ["c"], 1)[0].passed
    with pytest.raises(Unreadable, match="answers that disagree"):
        read_decisions(f"{fails} Had it paid, I would say {passes}", "s", ["c"], 1)
