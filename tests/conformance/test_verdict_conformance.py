"""Verdicts recorded from Meta ARE 1.2.0, reproduced through every adapter."""

from functools import cache

import pytest

from are_core.scenario.loading import load_scenario
from are_core.scenario.sources import documents_at
from tests.support.episodes import ADAPTERS, run
from tests.support.recordings import RECORDINGS, recorded_rows


@cache
def recorded_scenario(name):
    return load_scenario(next(documents_at(RECORDINGS / "scenarios" / f"{name}.gz")))


@pytest.mark.parametrize("agent", ADAPTERS)
@pytest.mark.parametrize("row", recorded_rows("verdicts"), ids=lambda row: row["id"])
def test_verdict(row, agent):
    trace = run(recorded_scenario(row["scenario"]), row["calls"], agent)

    assert trace.status == ("passed" if row["passed"] else "failed"), (row["what"], trace.stop_detail, trace.verdict)
    assert (trace.verdict.failure.kind if trace.verdict.failure else None) == row["failure"], row["what"]
