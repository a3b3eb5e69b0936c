"""Whatever happens to a journal's file, what is read from it is what was written."""

import random
import sqlite3
from contextlib import closing

import pytest

from are_core.journal.database import Database, Entry, Payment

ENTRIES = {f"key{n}": Entry(completion=f"reply {n} " * 20, arm="react", made_at=n) for n in range(60)}
PAYMENTS = {key: Payment(episode=(key, "search", "react", 1), is_judge=False, usd=0.25) for key in ENTRIES}


@pytest.fixture
def path(tmp_path):
    with closing(Database(tmp_path / "a ?#% journal.sqlite")) as database:
        for key, entry in ENTRIES.items():
            database.add(key, PAYMENTS[key], entry)
    return database.path


def damaged(content, chance):
    content, at = bytearray(content), chance.randrange(len(content))
    match chance.choice(["flip", "flip", "zero", "cut", "move"]):
        case "flip":
            for _ in range(chance.choice([1, 10, 100])):
                content[chance.randrange(len(content))] ^= 1 << chance.randrange(8)
        case "zero":
            content[at : at + 500] = bytes(500)
        case "cut":
            del content[at:]
        case "move":
            source = chance.randrange(len(content))
            content[at : at + 700] = content[source : source + 700]
    return content


def test_damage_loses_entries_but_never_changes_one(path):
    sound, found = path.read_bytes(), 0
    for seed in range(200):
        path.write_bytes(damaged(sound, random.Random(seed)))
        with closing(Database(path, read_only=seed % 8 > 0)) as database:
            for key, entry in ENTRIES.items():
                replies = set(database.replies(key)) - {None}
                assert replies <= {entry}
                found += len(replies)
            assert set(database.payments()) <= set(PAYMENTS.values())
    assert 0.2 < found / (200 * len(ENTRIES)) < 0.99


def test_a_reply_under_another_key_is_not_served(path):
    with closing(sqlite3.connect(path)) as connection, connection:
        connection.execute("UPDATE calls_v1 SET key = ? WHERE key = ?", [b"other", b"key1"])

    assert Database(path).replies("other") == [None]


def test_a_file_that_is_no_journal_is_set_aside_and_later_replies_are_kept(path):
    path.write_bytes(b"not a database" * 100)

    with closing(Database(path)) as database:
        database.add("key1", None, ENTRIES["key1"])

    assert (database.problem, Database(path).replies("key1")) == ("file is not a database", [ENTRIES["key1"]])


@pytest.mark.parametrize(
    "script",
    [
        "CREATE TRIGGER wipe AFTER INSERT ON calls_v1 BEGIN DELETE FROM calls_v1; END",
        "ALTER TABLE calls_v1 RENAME TO old; CREATE VIEW calls_v1 AS SELECT * FROM old",
    ],
)
def test_a_file_with_sql_of_its_own_is_not_used(path, script):
    with closing(sqlite3.connect(path)) as connection:
        connection.executescript(script)
    content = path.read_bytes()

    with closing(Database(path, read_only=True)) as database:
        assert (database.replies("key1"), "not a journal" in database.problem) == ([], True)

    assert path.read_bytes() == content
