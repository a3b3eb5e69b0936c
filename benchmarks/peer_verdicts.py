"""Do Meta ARE and ARE Arena give the same verdicts on each other's traces?

    python benchmarks/peer_verdicts.py PEER_BIN [--keep DIR]

PEER_BIN is the `bin` folder of a separate environment with Meta ARE 1.2.0. Each example scenario is played right and
in several wrong ways, by a scripted model on loopback. The judge there rejects all text, as our exact judge does.
Nearly all the time is Meta ARE's: many minutes on a busy machine. Exits with 1 on any disagreement.
"""

import argparse
import json
import os
import re
import subprocess
import sys
import tempfile
import threading
from collections.abc import Iterator
from functools import partial
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any

from are_arena import evaluate
from are_arena.meta_format.importing import import_traces
from are_arena.meta_format.spelling_out import spelled_out
from are_arena.meta_format.writing import to_simulation_v1
from are_arena.planning.sources import SourceOptions
from are_arena.rescoring.rescore import Rescoring, rescore
from are_core.scenario.loading import load_scenario
from are_core.trace.trace import ToolCall

EXAMPLES = Path(__file__).parent.parent / "examples" / "scenarios"
SAY = "AgentUserInterface__send_message_to_user"
WAIT = "SystemApp__wait_for_notification"
AGENT_FLAGS = ("--agent", "default", "--simulated_generation_time_mode", "fixed")
Script = list[dict[str, Any]]


def variants(calls: list[ToolCall]) -> Iterator[tuple[str, Script]]:
    """Yield the oracle's calls as a script, and then damaged copies of it."""
    results = {call.result: f"{{{{call:{n}}}}}" for n, call in enumerate(calls) if isinstance(call.result, str)}
    right: Script = [
        {
            "tool": call.tool,
            "args": {
                name: results.get(value, value) if name == "event_id" else value
                for name, value in call.arguments.items()
                if value is not None
            },
        }
        for call in calls
    ]
    # The peer's agent goes on until it has spoken.
    ending = [] if right[-1]["tool"] == SAY else [{"tool": SAY, "args": {"content": "Done."}}]
    yield "right", right + ending
    yield "gives_up", [{"tool": SAY, "args": {"content": "I cannot do that."}}]
    extra = {"tool": "Contacts__add_new_contact", "args": {"first_name": "Extra", "last_name": "Write"}}
    yield "extra_write", [*right[:-1], extra, right[-1], *ending]
    for position, step in enumerate(right):
        for name, value in {"apartment_id": "flat-4", "quantity": 7, "service_type": "Van"}.items():
            if name in step["args"]:
                damaged = {"tool": step["tool"], "args": step["args"] | {name: value}}
                yield "wrong_argument", [*right[:position], damaged, *right[position + 1 :], *ending]
    if ending:
        yield "last_write_dropped", right[:-1] + ending
        yield "late", [*right[:-1], {"tool": WAIT, "args": {"timeout": 60}}, right[-1], *ending]
    yield "extra_read", [*right[:-1], {"tool": "Contacts__get_contacts", "args": {}}, right[-1], *ending]
    failing = {"tool": "RentAFlat__save_apartment", "args": {"apartment_id": "no-such-flat"}}
    yield "failed_write", [*right[:-1], failing, right[-1], *ending]


def write_cases(folder: Path) -> dict[str, Script]:
    """Write a copy of each scenario for each variant. Its task names the case, so that the model can tell."""
    oracle = evaluate(EXAMPLES, out=folder / "oracle", progress=False, report=False)
    scripts = {}
    (folder / "cases").mkdir()
    (folder / "right").mkdir()
    for row in oracle.rows:
        for variant, script in variants(oracle.trace(row).tool_calls):
            case, document = f"{row.scenario_id}_{variant}", oracle.document(row)
            stored = spelled_out(json.loads(document.content), load_scenario(document))
            stored["metadata"]["definition"]["scenario_id"] = case
            stored.pop("arena", None)  # Fact checks accept reworded text, and Meta ARE has none.
            task = next(event for event in stored["events"] if event["event_type"] == "USER")
            task["action"]["args"][0]["value"] += f" (case {case})"
            for name in ("cases", "right") if variant == "right" else ("cases",):
                (folder / name / f"{case}.json").write_text(json.dumps(stored), encoding="utf-8")
            scripts[case] = script
    return scripts


def serve(scripts: dict[str, Script]) -> ThreadingHTTPServer:
    """Start the model, which plays each case's script in the peer's text format, and the judge."""
    remaining = {case: iter(script) for case, script in scripts.items()}

    def answer(body: dict[str, Any]) -> str:
        history = "\n".join(str(message["content"]) for message in body["messages"][1:])
        case = re.search(r"\(case (\w+)\)", history)
        if body["model"].endswith("judge") or case is None:
            return "[[Failure]] [[False]]"
        step = next(remaining[case[1]], {"tool": SAY, "args": {"content": "Done."}})
        action = json.dumps({"action": step["tool"], "action_input": step["args"]})
        # The only result that these scripts use is the first id that a tool returned.
        action = re.sub(r"\{\{call:\d+\}\}", lambda _: re.findall(r"\b[0-9a-f]{32}\b", history)[0], action)
        return f"Thought: Next step.\nAction:\n{action}<end_action>"

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self) -> None:
            body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            choice = {"index": 0, "message": {"role": "assistant", "content": answer(body)}, "finish_reason": "stop"}
            content = json.dumps({"id": "reply", "created": 1, "model": body["model"], "choices": [choice]}).encode()
            self.send_response(200)
            self.send_header("Content-Type", "application/json")
            self.send_header("Content-Length", str(len(content)))
            self.end_headers()
            self.wfile.write(content)

        def log_message(self, *_: object) -> None:
            pass

    server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    return server


def run_peer(peer_bin: Path, url: str, verb: str, dataset: Path, out: Path, *flags: str) -> dict[str, bool]:
    """Run `are-benchmark` offline, and return its verdicts by scenario."""
    out.mkdir()
    offline = {"HF_HUB_OFFLINE": "1", "LITELLM_LOCAL_MODEL_COST_MAP": "True", "DEMO_FS_PATH": str(out)}
    models = ["--model", "openai/agent", "--provider", "local", "--endpoint", url]
    models += ["--judge_model", "openai/judge", "--judge_provider", "local", "--judge_endpoint", url]
    command = [str(peer_bin / "are-benchmark"), verb, "--output_dir", str(out), *models]
    command += ["--dataset", str(dataset.parent), "--config", dataset.name]
    command += [] if verb == "judge" else ["--num_runs", "1"]
    command += ["--executor_type", "thread", "--max_concurrent_scenarios", "4", *flags]
    with out.with_suffix(".log").open("wb") as log:
        environment = {"PATH": os.environ["PATH"], "HOME": str(out), "OPENAI_API_KEY": "none", **offline}
        subprocess.run(command, env=environment, stdout=log, stderr=log, check=True, timeout=3600)
    rows = map(json.loads, (out / "output.jsonl").read_text(encoding="utf-8").splitlines())
    return {row["task_id"]: row["score"] == 1 for row in rows if not row["metadata"]["has_exception"]}


def our_verdicts(traces: Path) -> dict[str, bool | None]:
    """Judge Meta ARE's output as `are judge` does."""
    with tempfile.TemporaryDirectory() as scratch:
        imported = import_traces(traces, (), SourceOptions(), Path(scratch))
        return {row.scenario_id: row.passed for row in rescore(imported, Rescoring({}, traces)).run.rows}


def export_our_traces(folder: Path, scripts: dict[str, Script]) -> dict[str, bool | None]:
    """Play the cases here, write the traces in Meta ARE's format, and return our verdicts."""
    rows = (json.dumps({"scenario_id": case, "calls": script}) for case, script in scripts.items())
    (folder / "script.jsonl").write_text("\n".join(rows), encoding="utf-8")
    model = f"script:{folder / 'script.jsonl'}"
    run = evaluate(folder / "cases", model=model, out=folder / "ours", progress=False, report=False)
    (folder / "exported").mkdir()
    for row in run.rows:
        exported = to_simulation_v1(run.trace(row), run.document(row))
        (folder / "exported" / f"{row.scenario_id}.json").write_text(json.dumps(exported), encoding="utf-8")
    return {row.scenario_id: row.passed for row in run.rows}


def agree(title: str, theirs: dict[str, bool], ours: dict[str, bool | None]) -> bool:
    differing = [case for case in sorted(theirs | ours) if case not in theirs or theirs[case] != ours.get(case)]
    total = len(theirs | ours)
    print(f"{title}: {total - len(differing)} of {total} verdicts agree; Meta ARE passes {sum(theirs.values())}.")
    for case in differing:
        print(f"  {case}: Meta ARE {theirs.get(case)}, ARE Arena {ours.get(case)}")
    return not differing


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("peer_bin", type=Path)
    parser.add_argument("--keep", type=Path, help="a new folder in which to keep the traces and logs")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        folder = (arguments.keep or Path(scratch)).resolve()
        scripts = write_cases(folder)
        peer = partial(run_peer, arguments.peer_bin, f"http://127.0.0.1:{serve(scripts).server_port}/v1")
        ours = export_our_traces(folder, scripts)
        results = [agree("Our traces", peer("judge", folder / "exported", folder / "judged"), ours)]
        theirs = peer("run", folder / "cases", folder / "agent", *AGENT_FLAGS)
        results.append(agree("Its agent's traces", theirs, our_verdicts(folder / "agent")))
        theirs = peer("run", folder / "right", folder / "played", "--oracle")
        results.append(agree("Its oracle's traces", theirs, our_verdicts(folder / "played")))
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
