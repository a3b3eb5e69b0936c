"""How much CPU does an episode take with each framework's own team?

    python -m benchmarks.team_speed [--episodes N] [TEAM ...]

The workload is that of `benchmarks.speed`. A script plays its solution once, with all the calls that the team adds, and
a server on loopback then gives those replies to every episode. That server runs in this process and is counted too.
"""

import argparse
import itertools
import tempfile
import time
from pathlib import Path
from typing import Any

from adapters.frameworks import BUILT_IN_TEAMS
from are_arena import evaluate
from are_core.trace.trace import read_trace
from benchmarks.speed_workload import LoopbackModel, Outline, write_scenarios, write_script


class RecordedModel(LoopbackModel):
    """Gives one episode's replies over and over."""

    def __init__(self, replies: list[dict[str, Any]]) -> None:
        super().__init__()
        self._replies = itertools.cycle(replies)

    def reply(self, outline: Outline, content: bytes) -> dict[str, Any]:
        return next(self._replies)


def measure(team: str, folder: Path, episodes: int) -> tuple[int, float]:
    """Return the model calls and the CPU seconds of an episode, without what a run costs to start."""
    scenarios, out = folder / "scenarios", folder / team
    script = f"script:{write_script(folder / 'script.jsonl', 1)}"
    (row,) = evaluate(scenarios, agent=team, model=script, limit=1, out=out / "script", progress=False).rows
    trace = read_trace(out / "script" / row.trace)
    model = RecordedModel([trace.messages[call.reply or 0] for call in trace.model_calls])

    def cpu_seconds(name: str, count: int) -> float:
        before = time.process_time()
        served: dict[str, Any] = {"model": "m", "api_base": model.url, "judge": "exact", "truncation_check": False}
        run = evaluate(scenarios, agent=team, limit=count, concurrency=1, out=out / name, progress=False, **served)
        assert all(each.passed and each.model_calls == row.model_calls for each in run.rows), run.rows[0]
        return time.process_time() - before

    cpu_seconds("warm-up", 1)
    few = cpu_seconds("few", 1)
    return len(trace.model_calls), (cpu_seconds("many", 1 + episodes) - few) / episodes


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("teams", nargs="*", default=list(BUILT_IN_TEAMS))
    parser.add_argument("--episodes", type=int, default=10)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        write_scenarios(Path(scratch, "scenarios"), 1 + arguments.episodes)
        for team in arguments.teams:
            calls, seconds = measure(team, Path(scratch), arguments.episodes)
            print(f"{team}: {calls} model calls, {seconds * 1000:.0f} ms of CPU", flush=True)


if __name__ == "__main__":
    main()
