"""How much CPU, time and memory does an episode take, beside Meta ARE 1.2.0?

    python -m benchmarks.speed [--peer PEER_BIN] [--rounds N] [--only cpu|start|flight|memory] [--agent NAME]...

PEER_BIN is the `bin` folder of a separate environment with Meta ARE. Each case runs the real command, with the journal
on. For CPU it runs a small and a large number of scenarios and divides the difference, which leaves start-up out.
`--agent` chooses the cases for cpu and flight: an agent's name, or for cpu also `scripted` or `litellm`. Linux only.
"""

import argparse
import itertools
import json
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import psutil

from are_arena.store.run_folder import JOURNAL_FILE
from benchmarks.speed_workload import STEPS, LoopbackModel, write_scenarios, write_script

FRAMEWORKS = ("langgraph", "autogen", "smolagents")
NATIVE = tuple(f"{framework}-native" for framework in FRAMEWORKS)
_NO_AGENTS = ("scripted", "litellm")
FEW, MANY = 20, 120
# A scripted episode is so short that a hundred would drown in the spread of start-up times.
SCRIPTED_MANY = 290
PEER_FEW, PEER_MANY = 2, 10
IN_FLIGHT, WAVES = 128, 3
MEMORY_FEW = 32
STARTS = 5
BARE_CALLS = """
import json, sys, time
from are_core.servers.catalogue import load_litellm
litellm, url = load_litellm(), sys.argv[1]
requests, content = json.load(open(sys.argv[2], "rb")), open(sys.argv[3], "rb").read()
def episode():
    json.loads(content)
    for body in requests:
        litellm.completion("openai/m", body["messages"], tools=body["tools"], api_base=url, api_key="none")
episode()
before = time.process_time()
for _ in range(20):
    episode()
print((time.process_time() - before) / 20)
"""


@dataclass(frozen=True)
class Usage:
    """Of a command and all its workers. The peak is the largest single process's."""

    cpu_seconds: float
    peak_megabytes: float


class Bench:
    def __init__(self, folder: Path, count: int) -> None:
        self.folder = folder
        self.scenarios = write_scenarios(folder / "scenarios", count)
        self.script = write_script(folder / "script.jsonl", count)
        self.model = LoopbackModel()
        self._runs = itertools.count()

    def over_http(self, model: LoopbackModel | None = None) -> list[str]:
        return ["--model", "m", "--api-base", (model or self.model).url, "--judge", "exact"]

    def ours(self, flags: Sequence[str], count: int) -> Usage:
        out = self.folder / f"run{next(self._runs)}"
        command = [sys.executable, "-m", "are_arena", "run", str(self.folder / "scenarios"), "--limit", str(count)]
        usage = measure([*command, *flags, "--out", str(out)], dict(os.environ))
        rows = [json.loads(line) for line in (out / "results.jsonl").read_bytes().splitlines()]
        assert len(rows) >= count and all(row["passed"] and row["model_calls"] == len(STEPS) for row in rows), rows[0]
        assert "--api-base" not in flags or (out / JOURNAL_FILE).exists()
        shutil.rmtree(out)
        return usage

    def peer(self, peer_bin: Path, count: int) -> Usage:
        out = self.folder / f"run{next(self._runs)}"
        out.mkdir()
        command = [str(peer_bin / "are-benchmark"), "run", "--output_dir", str(out), "--agent", "default"]
        command += ["--dataset", str(self.folder), "--config", "scenarios", "--limit", str(count), "--num_runs", "1"]
        command += ["--model", "openai/peer", "--provider", "local", "--endpoint", self.model.url]
        command += ["--judge_model", "openai/peer", "--judge_provider", "local", "--judge_endpoint", self.model.url]
        command += ["--executor_type", "thread", "--max_concurrent_scenarios", "4"]
        offline = {"HF_HUB_OFFLINE": "1", "LITELLM_LOCAL_MODEL_COST_MAP": "True", "DEMO_FS_PATH": str(out)}
        calls_before = len(self.model.times)
        usage = measure(command, {"PATH": os.environ["PATH"], "HOME": str(out), "OPENAI_API_KEY": "none", **offline})
        scores = [json.loads(line)["score"] for line in (out / "output.jsonl").read_bytes().splitlines()]
        assert scores == [1] * count and len(self.model.times) - calls_before == count * len(STEPS), scores
        return usage

    def bare_calls(self) -> float:
        """Twelve litellm calls with the very requests that `react` made, and one parse of the file."""
        model = LoopbackModel()
        self.ours([*self.over_http(model), "--no-report"], 1)
        (self.folder / "requests.json").write_text(json.dumps(model.requests), encoding="utf-8")
        arguments = [self.model.url, str(self.folder / "requests.json"), str(self.scenarios[0])]
        return float(subprocess.check_output([sys.executable, "-c", BARE_CALLS, *arguments]))


def measure(command: Sequence[str], environment: dict[str, str]) -> Usage:
    with tempfile.TemporaryFile() as log:
        process = subprocess.Popen(command, env=environment, stdout=log, stderr=log)
        _pid, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
        log.seek(0)
        assert process.returncode == 0, log.read().decode()[-2000:]
    return Usage(usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024)


def cpu_for_an_episode(run: Callable[[int], Usage], few: int = FEW, many: int = MANY) -> float:
    return (run(many).cpu_seconds - run(few).cpu_seconds) / (many - few)


def report_cpu(bench: Bench, agents: Sequence[str], peer_bin: Path | None, rounds: int) -> None:
    cases: dict[str, Callable[[], float]] = {}
    for agent in agents:
        if agent == "scripted":
            scripted = partial(bench.ours, ["--model", f"script:{bench.script}"])
            cases["react, scripted"] = partial(cpu_for_an_episode, scripted, FEW, SCRIPTED_MANY)
        elif agent == "litellm":
            cases["Twelve bare litellm calls and one JSON parse"] = bench.bare_calls
        else:
            over_http = partial(bench.ours, ["--agent", agent, *bench.over_http()])
            cases[f"{agent} over HTTP"] = partial(cpu_for_an_episode, over_http)
    if peer_bin:
        cases["Meta ARE"] = partial(cpu_for_an_episode, partial(bench.peer, peer_bin), PEER_FEW, PEER_MANY)
    samples: dict[str, list[float]] = {name: [] for name in cases}
    for _round, (name, case) in itertools.product(range(rounds), cases.items()):
        samples[name].append(case())
    seconds = {name: statistics.median(values) for name, values in samples.items()}
    for name, values in samples.items():
        has_ratio = peer_bin and name != "Meta ARE"
        ratio = f", {seconds['Meta ARE'] / seconds[name]:.1f} times less than Meta ARE" if has_ratio else ""
        print(f"{name}: {seconds[name] * 1000:.0f} ms ({min(values) * 1000:.0f} to {max(values) * 1000:.0f}){ratio}")


def report_start(folder: Path) -> None:
    """From starting the command to its first request. The first start also compiles, so it is dropped."""
    model, seconds, cpu_seconds = LoopbackModel(latency_seconds=60), [], []
    command = [sys.executable, "-m", "are_arena", "run", "builtin", "--limit", "1", "--model", "m"]
    for number in range(1 + STARTS):
        model.has_request.clear()
        started = time.monotonic()
        flags = ["--api-base", model.url, "--out", str(folder / f"start{number}")]
        with subprocess.Popen([*command, *flags], stderr=subprocess.DEVNULL) as process:
            has_asked = model.has_request.wait(120)
            seconds.append(time.monotonic() - started)
            cpu_seconds.append(sum(psutil.Process(process.pid).cpu_times()[:2]))
            process.kill()
        assert has_asked, "the command made no request"
    wall, cpu = seconds[1:], statistics.median(cpu_seconds[1:])
    spread = f"{min(wall):.2f} to {max(wall):.2f}"
    print(f"Start to first request: {statistics.median(wall):.2f} s ({spread}), with {cpu:.2f} s of CPU")


def report_flight(bench: Bench, agents: Sequence[str]) -> None:
    for agent in agents:
        slow = LoopbackModel(latency_seconds=1.0)
        flags, before = ["--agent", agent, *bench.over_http(slow), "--concurrency", str(IN_FLIGHT)], time.process_time()
        usage = bench.ours(flags, IN_FLIGHT * WAVES)
        wall = max(end for _, end in slow.times) - min(start for start, _ in slow.times)
        print(f"{agent}, {IN_FLIGHT} in flight: {wall:.1f} s, {wall / (WAVES * len(STEPS)):.2f} times the latency")
        print(f"  CPU in all: {usage.cpu_seconds:.0f} s, and {time.process_time() - before:.0f} s for the server")


def report_memory(bench: Bench) -> None:
    for name, flags in {
        "react over HTTP": bench.over_http(),
        "three frameworks over HTTP": [*(f"--agent={agent}" for agent in FRAMEWORKS), *bench.over_http(), "--no-share"],
    }.items():
        few, many = (bench.ours(flags, count).peak_megabytes for count in (MEMORY_FEW, 10 * MEMORY_FEW))
        print(f"{name}: {few:.0f} MB, and {many:.0f} MB ({many / few:.2f} times) with ten times the episodes")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--peer", type=Path, metavar="PEER_BIN")
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--only", choices=["cpu", "start", "flight", "memory"])
    parser.add_argument("--agent", action="append", choices=["react", *FRAMEWORKS, *NATIVE, *_NO_AGENTS])
    options = parser.parse_args()
    agents, started = options.agent or ["react", *FRAMEWORKS], time.monotonic()
    with tempfile.TemporaryDirectory() as scratch:
        if options.only in (None, "start"):
            report_start(Path(scratch))
        if options.only != "start":
            is_small = options.only == "cpu" and "scripted" not in agents
            bench = Bench(Path(scratch), MANY if is_small else IN_FLIGHT * WAVES)
            size = statistics.mean(path.stat().st_size for path in bench.scenarios)
            print(f"Scenarios of {size / 1e6:.2f} MB, {len(STEPS)} steps, {os.cpu_count()} cores.", flush=True)
        if options.only in (None, "cpu"):
            report_cpu(bench, agents, options.peer and options.peer.absolute(), options.rounds)
        if options.only in (None, "flight"):
            report_flight(bench, [agent for agent in agents if agent not in _NO_AGENTS])
        if options.only in (None, "memory"):
            report_memory(bench)
    print(f"Measured in {(time.monotonic() - started) / 60:.0f} minutes.")


if __name__ == "__main__":
    main()
