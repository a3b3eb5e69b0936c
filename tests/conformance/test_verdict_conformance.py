"""Verdicts recorded from Meta ARE 1.2.0, reproduced through every adapter."""

from functools import cache

import pytest

from are_core.scenario.loading import load_scenario
from are_core.scenario.sources import documents_at
from tests.support.episodes import ADAPTERS, run
from tests.support.shared import SHARED, needs_shared, shared_rows

pytestmark = needs_shared


@cache
def recorded_scenario(name):
    return load_scenario(next(documents_at(SHARED / "conformance/scenarios" / name)))


@pytest.mark.parametrize("agent", ADAPTERS)
@pytest.mark.parametrize("row", shared_rows("conformance/verdicts.jsonl"), ids=lambda row: row["id"])
def test_verdict(row, agent):
    trace = run(recorded_scenario(row["scenario"]), row["calls"], agent)

    assert trace.status == ("passed" if row["passed"] else "failed"), (row["what"], trace.stop_detail, trace.verdict)
    assert (trace.verdict.failure.kind if trace.verdict.failure else None) == row["failure"], row["what"]
