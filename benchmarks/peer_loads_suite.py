"""Do exported scenarios load in Meta ARE, and do their oracles run there?

    python benchmarks/peer_loads_suite.py PEER_PYTHON [SOURCE...] [--suite-seed N] [--limit N] [--keep DIR]

PEER_PYTHON is the Python of a separate environment with Meta ARE 1.2.0. SOURCE is builtin:mini by default. The
exported files are played offline by `are-benchmark run --oracle`. That command reports success even where it has
dropped an app or an event, so its traces are read: every app and record must be there, and every event must have
happened without an error. Exits with 1 if any scenario falls short.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from are_arena.authoring import export_scenarios

Document = dict[str, Any]

RECORD_TABLES = (
    "contacts",
    "events",
    "conversations",
    "apartments",
    "products",
    "orders",
    "ride_history",
    "crime_data",
)


def play_oracles(peer_python: Path, dataset: Path, out: Path) -> dict[str, Path]:
    """Run the peer's command on a folder of scenarios, and return its traces by scenario."""
    out.mkdir()
    offline = {"HF_HUB_OFFLINE": "1", "LITELLM_LOCAL_MODEL_COST_MAP": "True", "DEMO_FS_PATH": str(out)}
    command = [str(peer_python.with_name("are-benchmark")), "run", "--oracle", "--output_dir", str(out)]
    command += ["--dataset", str(dataset.parent), "--config", dataset.name, "--num_runs", "1"]
    command += ["--provider", "mock", "--judge_provider", "mock", "--executor_type", "thread"]
    command += ["--max_concurrent_scenarios", "4", "--trace_dump_format", "hf"]
    with out.with_suffix(".log").open("wb") as log:
        environment = {"PATH": os.environ["PATH"], "HOME": str(out), **offline}
        subprocess.run(command, env=environment, stdout=log, stderr=log, check=True)
    rows = map(json.loads, (out / "output.jsonl").read_text(encoding="utf-8").splitlines())
    return {row["task_id"]: Path(row["trace_id"]) for row in rows if row["trace_id"]}


def record_counts(state: Document | None) -> dict[str, int]:
    state = state or {}
    counts = {table: len(state[table]) for table in RECORD_TABLES if table in state}
    return counts | {name: len(folder["emails"]) for name, folder in state.get("folders", {}).items()}


def shortfalls(exported: Document, trace: Document) -> Iterator[str]:
    loaded = {app["name"]: record_counts(app["app_state"]) for app in trace["apps"]}
    for app in exported["apps"]:
        if loaded.get(app["name"]) != record_counts(app["app_state"]):
            yield f"{app['name']} has {record_counts(app['app_state'])} here and {loaded.get(app['name'])} there"
    completed = {event["event_id"]: event for event in trace["completed_events"]}
    for event in exported["events"]:
        if event["event_id"] not in completed:
            yield f"{event['event_id']} did not happen"
        elif error := completed[event["event_id"]]["metadata"]["exception"]:
            yield f"{event['event_id']} failed: {error}"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("peer_python", type=Path)
    parser.add_argument("sources", nargs="*", default=["builtin:mini"])
    parser.add_argument("--suite-seed", type=int, default=0)
    parser.add_argument("--limit", type=int)
    parser.add_argument("--keep", type=Path, help="a new folder for the files, traces and log")
    options = parser.parse_args()

    with tempfile.TemporaryDirectory() as scratch:
        folder = (options.keep or Path(scratch)).absolute()
        exported = export_scenarios(
            options.sources, folder / "scenarios", suite_seed=options.suite_seed, limit=options.limit
        )
        traces = play_oracles(options.peer_python.absolute(), folder / "scenarios", folder / "peer")
        sound = events = 0
        for path in exported.paths:
            document = json.loads(path.read_bytes())
            trace = traces.get(document["metadata"]["definition"]["scenario_id"])
            problems = (
                list(shortfalls(document, json.loads(trace.read_bytes()))) if trace else ["it did not load or run"]
            )
            for problem in problems:
                print(f"{path.stem}: {problem}")
            sound += not problems
            events += len(document["events"])
    print(f"{sound} of {len(exported.paths)} scenarios load in Meta ARE and play all their events ({events} in all).")
    for note in exported.notes:
        print(note)
    return 0 if sound == len(exported.paths) else 1


if __name__ == "__main__":
    sys.exit(main())
