import gzip
import json

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from are_core.errors import InputError
from are_core.scenario.loading import load_scenario
from are_core.scenario.sources import documents_at
from tests.support.scenarios import ask, document, write_json


def ids(path):
    return [load_scenario(each).id for each in documents_at(path)]


def stored(scenario_id):
    return document(ask(), scenario_id=scenario_id)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("name", ["rows.jsonl", "ROWS.JSONL.GZ"])
@pytest.mark.parametrize("newline", ["\r\n\r\n", "\r"])
def test_rows_as_people_save_them(tmp_path, encoding, name, newline):
    rows = [{"scenario_id": "é", "data": json.dumps(stored("é"))}, {"data": stored("b\u2028")}, stored("c")]
    content = newline.join(json.dumps(row, ensure_ascii=False) for row in rows).encode(encoding)
    (tmp_path / name).write_bytes(gzip.compress(content) if name.endswith("GZ") else content)

    assert ids(tmp_path / name) == ["é", "b\u2028", "c"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be"])
def test_joined_files_may_each_have_a_byte_order_mark(tmp_path, encoding):
    parts = [f"\ufeff{json.dumps(stored(name), ensure_ascii=False)}\n" for name in ("é", "b")]
    (tmp_path / "rows.jsonl").write_bytes("".join(parts).encode(encoding))

    assert ids(tmp_path / "rows.jsonl") == ["é", "b"]


def test_a_folder_is_read_in_order_without_hidden_files_or_earlier_runs(tmp_path):
    for folder in ("deep", "run"):
        (tmp_path / folder).mkdir()
    (tmp_path / "b.json").write_text(json.dumps(stored("b")), encoding="utf-16")
    write_json(tmp_path / "a.JSON", stored("a"))
    write_json(tmp_path / "deep/c.jsonl", stored("c"))
    for other in ("._a.json", "notes.txt", "run/results.jsonl"):
        write_json(tmp_path / other, "not a scenario")

    assert ids(tmp_path) == ["a", "b", "c"]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.json", b'{\n"version": }', r"a\.json: invalid JSON at line 2, column 12"),
        ("a.json", b"", r"a\.json: is empty"),
        ("a.json", b'{"a": "caf\xe9"}', "is not UTF-8"),
        ("a.jsonl", b'\n{"a": "caf\xe9"}', "line 2: byte 10 is not UTF-8"),
        ("a.json", b"\xff\xfe{\0}", "starts like UTF-16 text but is not"),
        ("a.jsonl", b"\xff\xfe{\0}", "starts like UTF-16 text but is not"),
        ("a.json", b"[]", "not a valid scenario: should be an object"),
        ("a.json", b"[" * 100_000, "invalid JSON"),
        ("a.jsonl", b'\n\n{"other": 1}', r"a\.jsonl, line 3: expected a scenario"),
        ("a.jsonl.gz", b"plain", "not a complete gzip file"),
        ("a.jsonl.gz", gzip.compress(b"x" * 65 * 2**20, 1), "larger than the limit of 64 MB"),
        ("a.csv", b"", r"a file that ends in \.json"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_an_unreadable_file_is_explained(tmp_path, name, content, message):
    (tmp_path / name).write_bytes(content)

    with pytest.raises(InputError, match=message):
        ids(tmp_path / name)


def test_parquet_rows_are_documents(tmp_path):
    path = tmp_path / "rows.parquet"
    pq.write_table(pa.table({"scenario_id": ["a", "b", "c"], "data": ['{"a": "é"}', "{}", None]}), path)
    documents = documents_at(tmp_path)
    assert (next(documents).content, next(documents).origin) == ('{"a": "é"}'.encode(), f"{path}, row 2")
    with pytest.raises(InputError, match="row 3: expected a scenario"):
        next(documents)


def test_a_parquet_file_without_scenarios_is_refused(tmp_path):
    path = tmp_path / "rows.parquet"
    pq.write_table(pa.table({"scenario": ["{}"]}), path)
    with pytest.raises(InputError, match="It has: scenario"):
        next(documents_at(path))
    path.write_bytes(path.read_bytes()[:-9])
    with pytest.raises(InputError, match="cannot be read as Parquet"):
        next(documents_at(path))
