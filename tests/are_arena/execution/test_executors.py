"""Wherever an episode is played, it comes out the same."""

import threading

import psutil
import pytest

from are_arena import evaluate
from are_arena.agents import agent_factory
from tests.support.model_server import in_dialect
from tests.support.sampling import IS_EXHAUSTIVE
from tests.support.shared import ROOT

EXAMPLES = ROOT / "examples/scenarios"


def traces(run):
    return {row.episode: run.trace(row).model_dump(exclude={"wall_seconds"}) for row in run.rows}


def kill_workers(mark):
    workers = [each for each in psutil.Process().children(recursive=True) if mark in " ".join(each.cmdline())]
    for worker in workers:
        worker.kill()
    return workers


@pytest.mark.parametrize(
    ("where", "mark"), [({"workers": 1}, "execution.worker"), ({"executor": "ray"}, "ray::_Actor")]
)
def test_a_worker_killed_mid_run_changes_no_verdict(tmp_path, server, where, mark):
    settings = {"model": "m", "api_base": server.url, "judge": "exact", "time": "fixed", "report": False}
    server.answer = lambda body: in_dialect({"text": "205"}, body, 1)
    here = evaluate(EXAMPLES, out=tmp_path / "here", **settings)
    killed, only_once = [], threading.Lock()
    kill_at = len(server.requests) + 3

    def answer(body):
        if len(server.requests) >= kill_at and only_once.acquire(blocking=False):
            killed.extend(kill_workers(mark))
        return in_dialect({"text": "205"}, body, 1)

    server.answer = answer
    there = evaluate(EXAMPLES, out=tmp_path / "there", **settings | where | {"workers": 1, "concurrency": 2})

    assert killed
    assert {row.status for row in here.rows} == {"passed", "failed"}
    assert (len(there.rows), traces(there)) == (5, traces(here))
    assert {row.status for row in there.attempts} == {"infra_error"}
    assert not kill_workers(mark)


def test_ray_plays_a_notebooks_own_agent(tmp_path):
    def build(tools, model):
        return lambda message: "205"

    # Both kinds of code go to a forked worker, and smolagents takes the actor's template seconds to import.
    agents = [agent_factory(framework="plain")(build), *(["smolagents-code"] if IS_EXHAUSTIVE else [])]
    settings = {"agent": agents, "time": "fixed", "report": False}

    on_ray = evaluate(EXAMPLES / "search_print_run.json", executor="ray", workers=1, out=tmp_path, **settings)

    assert [row.status for row in on_ray.rows] == ["passed"] * len(agents)
