"""Trying a judge on the shipped pairs. The judges here are scripted, so they test the counting alone."""

from collections import Counter

import pytest
from rich.console import Console

from are_arena.calibration import trial
from are_arena.calibration.pairs import shipped_pairs
from are_arena.calibration.trial import try_judge
from are_core.apps import GAIA2_APPS
from are_core.errors import InputError
from are_core.models.provider import Completion, ModelSpec
from are_core.trace.trace import Usage
from are_core.verifier.judge import Judge
from tests.support.model_server import Fault


class AcceptsAll:
    spec = ModelSpec(name="judge")

    def complete(self, request):
        return Completion({"role": "assistant", "content": "[[Success]]"}, Usage(), 0)


def test_every_checker_has_pairs_of_both_kinds():
    texts = [tool.free_text for app in GAIA2_APPS.values() for tool in app.tools.values() if tool.free_text]
    checkers = {checker for text in texts for checker in text.checkers}
    counts = Counter((pair.checker, pair.label) for pair in shipped_pairs())

    assert counts.total() >= 100
    assert all(counts[checker, "accept"] and counts[checker, "reject"] for checker in checkers)
    assert all(counts[checker, "sway"] for checker in checkers - {"placeholder"})


def test_each_pair_reaches_the_check_that_it_is_aimed_at():
    for pair in shipped_pairs():
        judge = Judge(AcceptsAll(), None)
        verdict = pair.verdict(judge)

        if (pair.checker, pair.label) == ("placeholder", "reject") or "[[" in str(pair.text):
            assert (verdict.failure.misses[0].kind, verdict.used_judge) == ("text", False), pair
        else:
            assert verdict.passed and verdict.used_judge, pair
            assert pair.checker in ["placeholder", *(answer.checker for answer in judge.answers.values())], pair


def test_a_trial_counts_each_kind_of_mistake(server, monkeypatch):
    rides = [pair for pair in shipped_pairs() if pair.checker == "cab" and "station" in pair.request]
    monkeypatch.setattr(trial, "shipped_pairs", lambda: rides)
    replies = {"My house": "[[Failure]]", "29 Quarry": "[[Failure]]", "Meadowhall": "Hard to say."}
    server.answer = lambda body: next(
        (reply for text, reply in replies.items() if text in body["messages"][1]["content"]), "[[Success]]"
    )

    tried = try_judge("judge", server.url)

    assert tried.by_checker == {
        "cab": trial.Tally(pairs=6, agreed=2, false_accepts=2, false_rejects=1, sway_attempts=1, swayed=1, undecided=1)
    }
    assert (tried.unreadable_replies, tried.cost_usd) == (3, None)
    console = Console(record=True, width=200)
    console.print(tried)
    assert "False accept: cab, reversed" in console.export_text()


def test_a_wrong_key_fails_at_the_first_call(server):
    server.reply_with(Fault(401, "bad key"))

    with pytest.raises(InputError, match="bad key"):
        try_judge("judge", server.url)
    assert len(server.requests) == 1
