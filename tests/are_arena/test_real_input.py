"""Real Gaia2 prompts, oracles and runs."""

from collections import Counter
from types import SimpleNamespace

import pytest

from are_arena import evaluate
from are_arena.teams import hierarchy
from are_core.scenario.sources import documents_at
from tests.support.sampling import IS_EXHAUSTIVE, share_of
from tests.support.shared import SHARED, needs_shared, shared_rows

pytestmark = needs_shared

SOURCES = [SHARED / "gaia2/rebuilt_tasks.jsonl.gz", SHARED / "gaia2/excerpts"]
FRAMEWORKS = ["langgraph", "autogen", "smolagents"]


@pytest.fixture(scope="module")
def tasks():
    """Each as a source of its own."""
    documents = [document for source in SOURCES for document in documents_at(source)]
    return [SimpleNamespace(to_document=lambda document=document: document) for document in documents]


@pytest.mark.parametrize("agent", FRAMEWORKS)
@pytest.mark.parametrize(("model", "status"), [("oracle", "passed"), ("idle", "failed")])
def test_the_oracle_passes_every_task_and_idling_none(tasks, tmp_path, agent, model, status):
    share = share_of(tasks, agent, FRAMEWORKS)

    rows = evaluate(share, agent=agent, model=model, out=tmp_path, report=False, progress=False).rows

    assert Counter(row.status for row in rows) == {status: len(share)}


def test_real_runs_get_their_recorded_verdicts(tmp_path):
    recorded, repeats = {}, Counter()
    for row in shared_rows("gaia2/real_runs.jsonl"):
        repeats[row["scenario_id"]] += 1
        recorded[row["scenario_id"], repeats[row["scenario_id"]]] = row["passed"]
    model = f"script:{SHARED / 'gaia2/real_runs.jsonl'}"

    rows = evaluate(SOURCES, agent=FRAMEWORKS, model=model, out=tmp_path, report=False, progress=False).rows

    for agent in FRAMEWORKS:
        assert {(row.scenario_id, row.repeat): row.passed for row in rows if row.arm == agent} == recorded


def test_a_three_level_team_of_three_frameworks_passes(tasks, tmp_path):
    sample = tasks if IS_EXHAUSTIVE else tasks[::10]
    team = hierarchy({"framework": "langgraph"}, {"framework": "smolagents"}, lead={"framework": "autogen"})

    run = evaluate(sample, agent=team, model="oracle", out=tmp_path, report=False, progress=False)

    assert {row.status for row in run.rows} == {"passed"}
    assert {use.framework for row in run.rows for use in row.nodes.values() if use.tool_calls} == set(FRAMEWORKS)
