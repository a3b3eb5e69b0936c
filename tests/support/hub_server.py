"""A stand-in for the Hugging Face Hub on this machine, and processes that know no other."""

import hashlib
import io
import json
import multiprocessing
import threading
from collections import Counter
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import unquote, urlsplit

from scenarios.gaia2.dataset import documents


class HubServer(ThreadingHTTPServer):
    """Serves dataset listings and files. `downloads` counts the fetches of each path."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.revisions = {}
        self.refusal = None
        self.downloads = Counter()
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()

    def publish(self, repository, files):
        """Make a commit on main and return its hash."""
        commit = hashlib.sha1(repr(files).encode()).hexdigest()
        self.revisions.setdefault(repository, {}).update({"main": (commit, files), commit: (commit, files)})
        return commit

    def stop(self):
        self.shutdown()
        self.server_close()


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        path = urlsplit(self.path).path
        parts = [unquote(each) for each in path.removeprefix("/api").split("/")]
        if len(parts) < 6 or parts[1] != "datasets":
            return self._send(404)
        revisions = self.server.revisions.get("/".join(parts[2:4]))
        if self.server.refusal:
            return self._send(self.server.refusal[0], {"X-Error-Code": self.server.refusal[1]})
        if revisions is None:
            return self._send(401, {"X-Error-Code": "RepoNotFound"})
        if parts[5] not in revisions:
            return self._send(404, {"X-Error-Code": "RevisionNotFound"})
        commit, files = revisions[parts[5]]
        if path.startswith("/api"):
            siblings = [{"rfilename": name, "size": len(content)} for name, content in files.items()]
            return self._send(
                200, {}, json.dumps({"id": "/".join(parts[2:4]), "sha": commit, "siblings": siblings}).encode()
            )
        name = "/".join(parts[6:])
        if name not in files:
            return self._send(404, {"X-Error-Code": "EntryNotFound", "X-Repo-Commit": commit})
        if self.command == "GET":
            self.server.downloads.update([name])
        return self._send(200, {"X-Repo-Commit": commit, "ETag": hashlib.sha1(files[name]).hexdigest()}, files[name])

    do_HEAD = do_GET

    def _send(self, status, headers=None, body=b""):
        self.send_response(status)
        for name, value in {**(headers or {}), "Content-Length": str(len(body))}.items():
            self.send_header(name, value)
        self.end_headers()
        if self.command == "GET":
            self.wfile.write(body)

    def log_message(self, *_arguments):
        pass


def parquet(*stored_scenarios):
    import pyarrow
    import pyarrow.parquet

    ids = [each["metadata"]["definition"]["scenario_id"] for each in stored_scenarios]
    columns = {"id": ids, "scenario_id": ids, "data": [json.dumps(each) for each in stored_scenarios]}
    table = pyarrow.table({name: pyarrow.array(values, pyarrow.string()) for name, values in columns.items()})
    pyarrow.parquet.write_table(table, written := io.BytesIO())
    return written.getvalue()


def new_process():
    """The library reads its environment once, when it is imported."""
    return ProcessPoolExecutor(1, mp_context=multiprocessing.get_context("spawn"))


def rows_of(config, revision):
    return [
        (each.origin, json.loads(each.content)["metadata"]["definition"]["scenario_id"])
        for each in documents(config, revision)
    ]


def read_in_threads(source, path):
    with ThreadPoolExecutor(4) as threads:
        return set(threads.map(source.read, [path] * 4))
