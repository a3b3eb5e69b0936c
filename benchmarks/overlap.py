"""How much real time does a team take whose executors work at the same time?

    python -m benchmarks.overlap [--executors N] [--latency SECONDS]

A planner gives each asynchronous executor a task of two model calls, and waits for all the answers. The model is a
server on loopback. A call's latency is what it is charged, so the simulated time is the critical path.
"""

import argparse
import json
import random
import tempfile
import time
from pathlib import Path
from typing import Any

from are_arena import evaluate
from are_arena.authoring import ScenarioBuilder, load_world
from are_core.base.json_text import json_text
from benchmarks.speed_workload import LoopbackModel, Outline

TASK = "Look, executor"
ANSWER = "Seen by me."


def team_of(executors: int) -> dict[str, Any]:
    names = [f"executor{number}" for number in range(executors)]
    return {
        "entry": "planner",
        "agents": {"planner": {"framework": "react"}}
        | {name: {"framework": "react", "apps": ["Contacts"]} for name in names},
        "edges": [{"from": "planner", "to": name, "mode": "async"} for name in names],
    }


def team_reply(body: dict[str, Any]) -> dict[str, Any]:
    """Play any member of that team, from its request alone."""
    delegations = [name for tool in body["tools"] if (name := tool["function"]["name"]).endswith("__expert_agent")]
    is_first = all(message["role"] != "assistant" for message in body["messages"])
    calls: list[tuple[str, dict[str, Any]]]
    if not delegations:
        calls = [("Contacts__get_contacts", {})] if is_first else []
    elif is_first:
        calls = [(name, {"task": f"{TASK} {number}."}) for number, name in enumerate(delegations)]
    else:
        has_all = json_text(body["messages"]).count(ANSWER) == len(delegations)
        calls = [] if has_all else [("SystemApp__wait_for_notification", {"timeout": 60})]
    if not calls:
        return {"role": "assistant", "content": "Done." if delegations else ANSWER}
    functions = [{"name": name, "arguments": json_text(arguments)} for name, arguments in calls]
    return {"role": "assistant", "tool_calls": [{"type": "function", "function": each} for each in functions]}


class TeamModel(LoopbackModel):
    """Its latency is within `spread` of the mean, either way."""

    def __init__(self, mean_seconds: float, spread: float) -> None:
        super().__init__()
        self._range = mean_seconds * (1 - spread), mean_seconds * (1 + spread)
        self._random = random.Random(0)

    def reply(self, outline: Outline, content: bytes) -> dict[str, Any]:
        time.sleep(self._random.uniform(*self._range))
        return team_reply(json.loads(content))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--executors", type=int, default=8)
    parser.add_argument("--latency", type=float, default=1.0)
    arguments = parser.parse_args()
    task = ScenarioBuilder("overlap", tags=["Search"], base=load_world("builtin:1"))
    task.user("Have everybody look at my contacts.")
    task.reply("Done.")
    # The server reports 40 tokens for each reply.
    rate = f"{40 / arguments.latency:g}"
    cases = [("measured", 0.0), ("measured", 0.5), (rate, 0.0), *[("fixed", 0.0)] * (arguments.latency == 1)]
    with tempfile.TemporaryDirectory() as scratch:
        team = Path(scratch, "team.yaml")
        team.write_text(json_text(team_of(arguments.executors)), encoding="utf-8")
        for number, (policy, spread) in enumerate(cases):
            model = TeamModel(arguments.latency, spread)
            served: dict[str, Any] = {"model": "m", "api_base": model.url, "judge": "exact", "time": policy}
            run = evaluate(
                task, agent=str(team), out=Path(scratch, str(number)), progress=False, report=False, **served
            )
            trace = run.trace(run.rows[0])
            assert trace.status == "passed", run.rows[0]
            simulated = trace.end_time - trace.start_time
            print(
                f"--time {policy}, latency ±{spread:.0%}: {len(trace.model_calls)} calls, {simulated:.1f} s simulated, "
                f"{trace.wall_seconds:.1f} s real, {trace.wall_seconds / simulated:.2f} times the critical path",
                flush=True,
            )


if __name__ == "__main__":
    main()
