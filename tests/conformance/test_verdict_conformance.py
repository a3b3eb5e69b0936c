"""Verdicts recorded from Meta ARE 1.2.0, each reproduced through `react` and through one of the other adapters."""

from functools import cache

import pytest

from are_core.scenario.loading import load_scenario
from are_core.scenario.sources import documents_at
from tests.support.episodes import ADAPTERS, run
from tests.support.recordings import RECORDINGS, recorded_rows
from tests.support.sampling import in_turn

ROWS = recorded_rows("verdicts")
PLAYS = [*in_turn(ROWS, ADAPTERS[:1]), *in_turn(ROWS, ADAPTERS[1:])]


@cache
def recorded_scenario(name):
    return load_scenario(next(documents_at(RECORDINGS / "scenarios" / f"{name}.gz")))


@pytest.mark.parametrize(("row", "agent"), PLAYS, ids=[f"{row['id']}-{agent}" for row, agent in PLAYS])
def test_verdict(row, agent):
    trace = run(recorded_scenario(row["scenario"]), row["calls"], agent)

    assert trace.status == ("passed" if row["passed"] else "failed"), (row["what"], trace.stop_detail, trace.verdict)
    assert (trace.verdict.failure.kind if trace.verdict.failure else None) == row["failure"], row["what"]
