"""Cheats that ignore the evidence must do no better than chance."""

from collections import Counter
from dataclasses import dataclass, replace

import pytest

from are_core.episode.settings import EpisodeSettings
from are_core.facts.matching import fact_objection
from scenarios.composed.language.conditions import Where
from scenarios.composed.language.selectors import Top
from scenarios.composed.program.stages import Job, Question, Single
from scenarios.composed.solving import solve
from scenarios.suite.task import Redraw
from tests.scenarios.composed.samples import messages_from_user, scenario_at, slots, tables, task_at

ORDERS = {"id": (), "day": ("time",), "amount": ("amount",)}


def selections(level, count=80):
    return [each for slot in slots(level)[:count] for each in task_at(slot).program.selections]


def effect(selection, rows):
    """The calls or the answer in full, rather than the summary of them that drawing compares."""
    if isinstance(selection, Question):
        return selection.outcome(rows, tables())
    try:
        return sorted(str(write.arguments) for write in selection.writes(rows, tables()))
    except Redraw:
        return None


@pytest.mark.parametrize(("level", "count"), [(1, 40), (3, 40), (5, 5)])
def test_dropping_any_condition_changes_the_outcome(level, count):
    dropped = 0
    for selection in selections(level, count):
        # Where nothing fits, the user goes on to name a value that does, and its twin has that chain.
        if rows := selection.chain.select(tables()):
            for _, looser in selection.chain.loosened():
                assert effect(selection, looser.select(tables())) != effect(selection, rows), selection.say()
                dropped += 1
    assert dropped > 2 * count


def test_every_condition_is_in_the_request():
    for slot in slots(3):
        said = " ".join(messages_from_user(slot)).replace('"', "'")
        for selection in task_at(slot).program.selections:
            for operator in selection.chain.operators:
                period = getattr(getattr(operator, "query", None), "period", None)
                assert str(period or "") in said
                assert not isinstance(operator, Where) or operator.phrase.replace('"', "'") in said


@pytest.mark.parametrize("order", ORDERS)
def test_no_position_in_a_list_gives_the_winners_away(order):
    """Sort the candidates, skip the conditions, and take as many from one place as the task wants."""
    hits, jobs = Counter(), [each for each in selections(3) if isinstance(each, Job) and each.chain.select(tables())]
    for job in jobs:
        trail, kinds = job.chain.trail(tables()), [them.kind for them in job.chain.in_hand]
        start = max(n for n, kind in enumerate(kinds) if n == 0 or kind is not kinds[n - 1])
        winners = {row["id"] for row in trail[-1]}
        # Where an earlier hop has left only winners, or the request asks for this very order, the place is no cheat.
        is_asked = any(
            isinstance(each, Top) and each.number.name in ORDERS[order] for each in job.chain.operators[start:]
        )
        for is_reversed in (False, True) if len(winners) < len(trail[start]) and not is_asked else ():
            ranked = [row["id"] for row in sorted(trail[start], key=lambda row: row.get(order, 0), reverse=is_reversed)]
            hits.update((is_reversed, n) for n in range(4) if set(ranked[n : n + len(winners)]) == winners)
    assert len(jobs) > 150
    assert max(hits.values()) < 0.08 * len(jobs)


@dataclass(frozen=True)
class NeverAsks(Single):
    def run(self, player):
        self.job.act(self.job.chain.select(player.tables)[:1], player)


@dataclass(frozen=True)
class AlwaysAsks(Single):
    """Even knows whom to name, and what the answer means."""

    def run(self, player):
        if len(rows := self.job.chain.select(player.tables)) == 1:
            player.tell(f"Do you mean {rows[0]['label']}?", [])
        super().run(player)


@pytest.mark.parametrize(
    ("subset", "cheat", "wins_if_troubled"),
    [("ambiguity", NeverAsks, False), ("ambiguity", AlwaysAsks, True), ("adaptability", None, False)],
)
def test_always_asking_never_asking_and_ignoring_the_news_each_pass_one_twin_of_a_pair(subset, cheat, wins_if_troubled):
    pairs = slots(1, subset)
    for slot in (*pairs[:3], *pairs[8:11]):
        program = task_at(slot).program
        [stage] = program.stages
        if cheat:
            stage = cheat(stage.job, stage.amendment)
        else:
            stage = replace(stage, job=Stubborn(stage.job.chain, stage.job.actions))
        trace = solve(scenario_at(slot), replace(program, stages=(stage,)), EpisodeSettings())
        assert (trace.status == "passed") == (slot.is_troubled == wins_if_troubled), slot.id


class Stubborn(Job):
    def revise(self, before, after, player):
        pass


def test_echoing_the_request_or_a_stock_phrase_answers_nothing_and_asks_nothing():
    checked = 0
    for slot in (*slots(3, "search")[:8], *(each for each in slots(3, "ambiguity") if each.is_troubled)):
        request = messages_from_user(slot)[0]
        first_reply = next(event for event in scenario_at(slot).events.values() if event.closes_turn)
        [check] = first_reply.fact_checks
        for text in (request, "All done, and nothing was in the way. Anything else?"):
            assert fact_objection(check, text, request)
            checked += 1
    assert checked == 32
