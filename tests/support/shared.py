"""The project's root, and the fragments of Gaia2 that are kept beside it. Tests that need those skip without them."""

import json
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
SHARED = ROOT.parent / "shared"

needs_shared = pytest.mark.skipif(
    not (SHARED / "gaia2").is_dir(), reason="the fragments in ../shared/gaia2 are not here"
)


def shared_rows(relative_path):
    lines = (SHARED / relative_path).read_text(encoding="utf-8").split("\n")
    return [json.loads(line) for line in lines if line.strip()]
