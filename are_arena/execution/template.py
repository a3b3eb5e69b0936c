"""A process that has imported the libraries and no user code, from which workers are forked on Linux.

They then start at once and share the libraries' memory. The run itself cannot be forked, since it has threads and has
run every arm's code. The template has one thread, and answers one request at a time on a socket.
"""

import gc
import os
import signal
import socket
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from multiprocessing.connection import Connection
from multiprocessing.reduction import recvfds, sendfds
from typing import Any

from are_arena.execution import worker, worker_process
from are_arena.execution.libraries import preload
from are_arena.execution.memory import tune_own_process
from are_core.base.supervisor import end_process_tree

_STREAMS = (0, 1, 2)
# It is the template that hears how a worker ended.
_UNKNOWN_STATUS = -1


class ForkedProcess:
    """A worker's process, with as much of `subprocess.Popen` as a `Worker` uses."""

    def __init__(self, template: "_Connection", pid: int, stdin: int, stdout: int) -> None:
        self.pid = pid
        self.stdin, self.stdout = os.fdopen(stdin, "wb"), os.fdopen(stdout, "rb")
        self.returncode: int | None = None
        self._template = template
        self._waiting = threading.Lock()

    def wait(self) -> int:
        with self._waiting:
            if self.returncode is None:
                self.returncode = self._template.reap(self.pid)
            return self.returncode


class Template:
    """Starts workers' processes: by forking on Linux, and elsewhere each by itself."""

    def __init__(self) -> None:
        self._connection: _Connection | None = None
        self._is_closed = False
        self._lock = threading.Lock()

    def start_process(self, libraries: Sequence[str]) -> worker.Process:
        """Start a worker that will use some libraries. Raises `OSError` or `EOFError`."""
        if sys.platform != "linux":
            return worker.start_python(worker_process.__name__)
        with self._lock:
            if self._is_closed:
                raise EOFError
            if self._connection is None or self._connection.process.poll() is not None:
                self._connection = _Connection()
            connection = self._connection
        return connection.fork(libraries)

    def close(self) -> None:
        """End the template, and any worker that is left."""
        with self._lock:
            self._is_closed = True
            if self._connection is not None:
                self._connection.close()


class _Connection:
    """The run's side of one template process."""

    def __init__(self) -> None:
        self._socket, theirs = socket.socketpair()
        with theirs:
            self._socket.setblocking(True)
            theirs.setblocking(True)
            self.process = worker.start_python(__name__, stdin=theirs, stdout=subprocess.DEVNULL)
        self._messages = Connection(os.dup(self._socket.fileno()))
        self._lock = threading.Lock()

    def fork(self, libraries: Sequence[str]) -> ForkedProcess:
        with self._asking():
            self._messages.send(("import", libraries))
            self._messages.recv()
            (their_input, stdin), (stdout, their_output) = os.pipe(), os.pipe()
            try:
                self._messages.send(("fork", (dict(os.environ), os.getcwd(), sys.path)))  # noqa: PTH109
                sendfds(self._socket, [their_input, their_output, 2])
                return ForkedProcess(self, self._messages.recv(), stdin, stdout)
            except BaseException:
                os.close(stdin)
                os.close(stdout)
                raise
            finally:
                os.close(their_input)
                os.close(their_output)

    def reap(self, pid: int) -> int:
        """Return an ended worker's exit status. Until this is asked, its number cannot go to another process."""
        with suppress(OSError, EOFError), self._asking():
            self._messages.send(("reap", pid))
            return int(self._messages.recv())
        return _UNKNOWN_STATUS

    def close(self) -> None:
        if self.process.poll() is None:
            end_process_tree(self.process.pid)
        self.process.wait()
        with self._lock:
            self._messages.close()
            self._socket.close()

    @contextmanager
    def _asking(self) -> Iterator[None]:
        with self._lock:
            try:
                yield
            except (EOFError, ConnectionError):
                self.process.wait()  # So that the next worker is asked of a new template.
                raise


def serve() -> None:
    """Answer the run until it has gone, and then end the workers."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    tune_own_process()
    messages = Connection(os.dup(0))
    with suppress(EOFError, ConnectionError):
        while True:
            kind, content = messages.recv()
            if kind == "import":
                preload(content)
                # A collection writes to every object that it looks at, which would give each worker a copy.
                gc.freeze()
                messages.send(None)
            elif kind == "reap":
                messages.send(os.waitstatus_to_exitcode(os.waitpid(content, 0)[1]))
            elif pid := _fork():
                messages.send(pid)
            else:
                messages.close()
                _become_worker(*content)
    end_process_tree(os.getpid())


def _fork() -> int:
    """Fork, and give the child the standard streams that the run sends."""
    with socket.socket(fileno=os.dup(0)) as channel:
        streams = recvfds(channel, len(_STREAMS))
    sys.stderr.flush()
    pid = os.fork()
    for number, stream in zip(_STREAMS, streams, strict=True):
        if not pid:
            os.dup2(stream, number)
        os.close(stream)
    return pid


def _become_worker(environment: dict[str, str], folder: str, path: list[str]) -> None:
    """Take on the state that a process started at this moment would have, and play jobs."""
    os.environ.clear()
    os.environ.update(environment)
    os.chdir(folder)
    sys.path[:] = path
    time.tzset()
    tempfile.tempdir = None
    # Python's own generator is seeded again by the fork, and NumPy's is not.
    numpy_random: Any = sys.modules.get("numpy.random")
    if numpy_random:
        numpy_random.seed()
    worker_process.serve()
