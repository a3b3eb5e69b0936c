"""Writing small programs to run as `cmd:` agents."""

import shlex
import sys
import textwrap
import time

import psutil

from tests.support.shared import ROOT

EXAMPLES = [
    ROOT / "examples/scenarios" / name for name in ("time_cab_after_proofs.json", "adaptability_moved_lunch.json")
]


def python_command(path):
    return f"cmd:{shlex.join([sys.executable, str(path)])}"


def program(folder, code):
    """Save code that can use all of `bare_client`, and return the agent that runs it."""
    opening = f"import os, sys, time\nsys.path.append({str(ROOT / 'tests/support')!r})\nfrom bare_client import *\n"
    (folder / "my agent.py").write_text(opening + textwrap.dedent(code), encoding="utf-8")
    return python_command(folder / "my agent.py")


def is_alive(process_id):
    try:
        return psutil.Process(process_id).status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def eventually(condition):
    deadline = time.monotonic() + 90
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)
