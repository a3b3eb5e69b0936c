"""Ending a process tree, and a small program that runs one command and ends every process that the command leaves.

The program reads one line of JSON from its standard input. A further byte then ends the command, and so does the end
of the file, which comes even if the run was killed. It imports nothing of the project, so that it starts quickly.

A server needs standard input for itself. It is given as arguments instead (`PARENT_PID VARIABLES_AS_JSON WORD...`), and
ends with that parent.
"""

import ctypes
import json
import os
import signal
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any

import psutil

_GRACE_SECONDS = 0.5
_PR_SET_CHILD_SUBREAPER = 36
_CANNOT_START = 126


def supervise() -> int:
    """Run the command and return its exit status, in a shell's way for a signal."""
    order: dict[str, Any]
    is_server = len(sys.argv) > 1
    if is_server:
        order = {"words": sys.argv[3:], "environment": os.environ | json.loads(sys.argv[2]), "input": ""}
        await_stop: Callable[[], object] = partial(_await_end_of, int(sys.argv[1]))
    else:
        order, await_stop = json.loads(sys.stdin.buffer.readline()), partial(os.read, 0, 1)
    if sys.platform == "linux":
        # Orphans become our children, so that not even a daemon leaves the tree.
        ctypes.CDLL(None).prctl(_PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
    is_over = threading.Event()
    signal.signal(signal.SIGTERM, lambda *_: is_over.set())
    with tempfile.TemporaryFile() as task:
        task.write(order["input"].encode())
        task.seek(0)
        try:
            command = subprocess.Popen(
                order["words"], stdin=None if is_server else task, env=order["environment"], start_new_session=True
            )
        except OSError as error:
            print(f"{order['words'][0]} cannot be started: {error.strerror}.", file=sys.stderr)
            return _CANNOT_START
    for wait in (command.wait, await_stop):
        threading.Thread(target=_set_after, args=(wait, is_over), daemon=True).start()
    is_over.wait()
    end_process_tree(os.getpid(), _GRACE_SECONDS)
    if sys.platform != "win32":
        # Outside Linux an orphan is no longer a descendant, but it is still in the command's group.
        with suppress(OSError):
            os.killpg(command.pid, signal.SIGKILL)
    status = command.wait()
    return status if status >= 0 else 128 - status


def _await_end_of(pid: int) -> None:
    with suppress(psutil.Error):
        process = psutil.Process(pid)
        while _is_alive(process):
            time.sleep(_GRACE_SECONDS)


def _set_after(wait: Callable[[], object], event: threading.Event) -> None:
    wait()
    event.set()


def end_process_tree(root: int, grace_seconds: float = 0.0) -> None:
    """End a process, unless it is this one, and all its descendants. Those left after the grace are killed."""
    deadline = time.monotonic() + grace_seconds
    asked: set[psutil.Process] = set()
    while alive := list(filter(_is_alive, {*asked, *_tree(root)})):
        for process in alive:
            with suppress(psutil.Error):
                if time.monotonic() >= deadline:
                    process.kill()
                elif process not in asked:
                    process.terminate()
        if time.monotonic() > deadline + _GRACE_SECONDS:
            break  # Such as another user's process, which is not ours to kill.
        asked.update(alive)
        time.sleep(0.005)


def _tree(root: int) -> list[psutil.Process]:
    try:
        process = psutil.Process(root)
        return [*process.children(recursive=True), *([] if root == os.getpid() else [process])]
    except psutil.Error:
        return []


def _is_alive(process: psutil.Process) -> bool:
    try:
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    except psutil.Error:
        return False


if __name__ == "__main__":
    sys.exit(supervise())
