"""Recorded material that is kept beside the project, not in it. Tests that need it skip where it is absent."""

import json
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
SHARED = ROOT.parent / "shared"

needs_shared = pytest.mark.skipif(not SHARED.is_dir(), reason="the recorded material in ../shared is not here")


def shared_rows(relative_path):
    path = SHARED / relative_path
    lines = path.read_text(encoding="utf-8").split("\n") if SHARED.is_dir() else []
    return [json.loads(line) for line in lines if line.strip()]
