"""How much memory do a user's own agents take, when each episode in flight has a worker process?

    python -m benchmarks.isolation_memory [--in-flight N] [--litellm] [--checkout FOLDER]

The real command runs a LangGraph factory against a model on loopback. The model holds each episode's last reply until
all have asked for theirs, and the proportional set sizes of the command and all its processes are then added up.
With --litellm the model is called through litellm, as most hosted ones are.
FOLDER is another checkout to measure instead of this one. Linux only.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import threading
import time
from pathlib import Path
from typing import Any

import psutil

from benchmarks.speed_workload import STEPS, LoopbackModel, Outline, write_scenarios

AGENT = """
from langchain.agents import create_agent

def build(tools, model):
    return create_agent(model, tools)
"""


class MeasuringModel(LoopbackModel):
    def __init__(self, in_flight: int) -> None:
        super().__init__()
        self.megabytes: list[float] = []
        self.cpu_seconds = 0.0
        self._last_step = threading.Barrier(in_flight, self._measure)

    def reply(self, outline: Outline, content: bytes) -> dict[str, Any]:
        if outline.step == len(STEPS) - 1:
            self._last_step.wait()
        return super().reply(outline, content)

    def _measure(self) -> None:
        processes = psutil.Process().children(recursive=True)
        self.megabytes = [each.memory_full_info().pss / 1e6 for each in processes]
        self.cpu_seconds = sum(sum(each.cpu_times()[:2]) for each in processes)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--in-flight", type=int, default=16, metavar="N")
    parser.add_argument("--litellm", action="store_true")
    parser.add_argument("--checkout", type=Path, metavar="FOLDER")
    options = parser.parse_args()
    model = MeasuringModel(options.in_flight)
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        write_scenarios(folder / "scenarios", options.in_flight)
        (folder / "agent.py").write_text(AGENT, encoding="utf-8")
        command = [sys.executable, "-m", "are_arena", "run", f"{folder}/scenarios", f"--agent={folder}/agent.py:build"]
        command += [f"--model={'deepseek/m' if options.litellm else 'm'}", f"--api-base={model.url}", "--judge=exact"]
        command += ["--time=fixed", f"--out={folder}/run", f"--concurrency={options.in_flight}"]
        started = time.monotonic()
        subprocess.run(command, env=os.environ | {"DEEPSEEK_API_KEY": "none"}, cwd=options.checkout, check=True)
        rows = [json.loads(line) for line in (folder / "run/results.jsonl").read_bytes().splitlines()]
    assert [row["passed"] for row in rows] == [True] * options.in_flight, rows
    print(f"{options.in_flight} in flight: {sum(model.megabytes):,.0f} MB in {len(model.megabytes)} processes")
    print(f"By process: {', '.join(f'{each:.0f}' for each in model.megabytes)} MB")
    print(f"{model.cpu_seconds:.0f} s of CPU until then, and {time.monotonic() - started:.0f} s for the run")


if __name__ == "__main__":
    main()
