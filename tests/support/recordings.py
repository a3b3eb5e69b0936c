"""What was recorded from Meta ARE 1.2.0. tests/conformance/README.md describes the files."""

import json

from are_core.base.user_files import read_document, read_json_lines
from tests.support.shared import ROOT

RECORDINGS = ROOT / "tests" / "conformance" / "recordings"


def recorded_json(name):
    return json.loads(read_document(RECORDINGS / f"{name}.json.gz"))


def recorded_rows(name):
    return [row for _, row in read_json_lines(RECORDINGS / f"{name}.jsonl.gz")]
