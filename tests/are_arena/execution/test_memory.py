"""The collector is tuned only in our own processes, and a finished episode does not wait for it."""

import gc
import json
import subprocess
import sys

import httpx

from are_arena import evaluate
from are_core.apps.stored_state import StoredState
from are_core.scenario.scenario import Scenario
from tests.support.model_server import in_dialect

# A process of its own, since other tests run the command inside this one.
PROGRAM = """
import gc, json, sys
from are_arena import evaluate
from are_arena.cli import main
from are_core.servers import litellm_transport

def state():
    return [*gc.get_threshold(), gc.get_freeze_count()]

gc.set_threshold(701, 11, 12)
states = {"before": state(), "during": []}
gc.callbacks.append(lambda *_: states["during"].append(state()))
evaluate("builtin:smoke", limit=1, model="openai/gpt-5.2", api_base=sys.argv[1], report=False)
gc.callbacks.clear()
states["after"] = state()

litellm_transport._warm_up.cache_clear()
sys.argv[:1] = ["are", "run", "builtin:smoke", "--limit=1", "--model=openai/gpt-5.2", "--no-report", "--api-base"]
try:
    main()
finally:
    print(json.dumps(states | {"command": state()}))
"""


def test_evaluate_leaves_the_collector_alone_and_the_command_tunes_it(server, tmp_path):
    server.answer = lambda body: in_dialect({"text": "Done."}, body, 1)

    done = subprocess.run([sys.executable, "-c", PROGRAM, server.url], cwd=tmp_path, capture_output=True, text=True)

    assert done.returncode == 0, done.stderr
    states = json.loads(done.stdout.splitlines()[-1])
    assert len(server.requests) >= 2
    assert {tuple(each) for each in [*states["during"], states["after"]]} == {tuple(states["before"])}
    assert states["command"][0] > states["before"][0]
    assert states["command"][-1] > states["before"][-1]


def test_no_scenario_or_request_is_left_in_the_cycles_of_finished_episodes(server, tmp_path):
    server.answer = lambda body: in_dialect({"text": "Done."}, body, 1)
    gc.collect()
    gc.set_debug(gc.DEBUG_SAVEALL)
    try:
        run = evaluate("builtin:smoke", limit=4, model="m", api_base=server.url, out=tmp_path, report=False)
        gc.collect()
        left = [type(each) for each in gc.garbage if isinstance(each, Scenario | StoredState | httpx.Request)]
    finally:
        gc.set_debug(0)
        gc.garbage.clear()

    assert [row.status for row in run.rows] == ["failed"] * 4
    assert left == []
