"""Loopback sites, scripts and a scripted judge, for scenarios on real apps and with rubrics."""

import json
import re
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import psutil

from are_arena import evaluate


@contextmanager
def serving(handler):
    http = ThreadingHTTPServer(("127.0.0.1", 0), handler)
    http.connections = 0
    http.verify_request = lambda *_: setattr(http, "connections", http.connections + 1) is None
    http.host = f"127.0.0.1:{http.server_port}"
    threading.Thread(target=http.serve_forever, args=(0.01,), daemon=True).start()
    try:
        yield http
    finally:
        http.shutdown()
        http.server_close()


def site(pages):
    """Serve HTML by path. A page may also be (status, headers), or a function of the request that gives either."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            page = pages.get(self.path.partition("?")[0], (404, {}))
            page = page(self) if callable(page) else page
            (status, headers), body = (
                ((200, {"Content-Type": "text/html"}), page) if isinstance(page, str) else (page, "")
            )
            self.send_response(status)
            for name, value in headers.items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(body.encode())

        def log_message(self, *_):
            pass

    return serving(Handler)


def call(tool, /, **args):
    return {"tool": tool, "args": args}


def play(folder, scenario, calls, **settings):
    """Run a scenario, given as the keys of a YAML file, with a script that ends by answering."""
    (folder / "task.yaml").write_text(json.dumps({"version": 1, **scenario}), encoding="utf-8")
    row = {"scenario_id": "task", "calls": [*calls, {"text": "Done."}]}
    (folder / "script.jsonl").write_text(json.dumps(row), encoding="utf-8")
    defaults = {"model": f"script:{folder / 'script.jsonl'}", "out": folder / "run", "report": False, "progress": False}
    return evaluate(folder / "task.yaml", **defaults | settings)


def only_trace(run):
    (row,) = run.rows
    return run.trace(row)


def judged_by(server):
    return {"judge": "reviewer", "judge_api_base": server.url}


def seal_of(body):
    return re.search(r'"seal": "(\w+)"', body["messages"][0]["content"])[1]


def deciding(*verdicts, step=1):
    """Return a `ModelServer.answer` that gives these verdicts."""

    def answer(body):
        decisions = [
            {
                "criterion": number,
                "reason": f"Reason {number}.",
                "verdict": verdict,
                "step": step,
                "first_wrong_step": 1,
            }
            for number, verdict in enumerate(verdicts, start=1)
        ]
        return f"Let me see.\n```json\n{json.dumps({'seal': seal_of(body), 'decisions': decisions})}\n```"

    return answer


def shown(body):
    """Return the text and the image URLs of a review's evidence."""
    content = body["messages"][1]["content"]
    if isinstance(content, str):
        return content, []
    text = "\n".join(part["text"] for part in content if "text" in part)
    return text, [part["image_url"]["url"] for part in content if "image_url" in part]


def living_children():
    return {each.pid for each in psutil.Process().children(recursive=True) if is_alive(each.pid)}


def is_alive(pid):
    try:
        return psutil.Process(pid).status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False
