import shutil

import pytest

from are_core.errors import InfraError, InputError
from scenarios.gaia2 import dataset, files
from tests.support.hub_server import new_process, parquet, read_in_threads, rows_of
from tests.support.scenarios import document

NOTE = "Documents/Q3 notes #1 é.txt"
MINI = [("gaia2:mini, row 1", "a"), ("gaia2:mini, row 2", "b"), ("gaia2:mini, row 3", "c")]


def shard(*ids):
    return parquet(*(document(scenario_id=each) for each in ids))


def publish_dataset(hub):
    return hub.publish(
        dataset.REPOSITORY,
        {
            "mini/validation-00001-of-00002.parquet": shard("c"),
            "mini/validation-00000-of-00002.parquet": shard("a", "b"),
            "mini/test-00000-of-00001.parquet": shard("private"),
            "time/validation-00000-of-00001.parquet": shard(),
        },
    )


def publish_files(hub):
    return hub.publish(files.REPOSITORY, {f"demo_filesystem/{NOTE}": b"x" * 300_000, "demo_filesystem/b.txt": b"bee"})


def ask(process, function, *arguments):
    return process.submit(function, *arguments).result()


def test_a_config_is_read_at_its_revision_and_then_from_the_cache(hub, tmp_path):
    first = publish_dataset(hub)
    with new_process() as process:
        assert ask(process, dataset.resolve_revision) == first
        second = hub.publish(dataset.REPOSITORY, {"mini/validation-00000-of-00001.parquet": shard("new")})
        assert ask(process, rows_of, "Mini", first) == ask(process, rows_of, "mini", first) == MINI
        assert ask(process, dataset.resolve_revision, "main") == second
        assert ask(process, rows_of, "mini", second) == [("gaia2:mini, row 1", "new")]
    assert list(hub.downloads.values()) == [1, 1, 1]

    hub.stop()
    # As if another program had filled the cache.
    shutil.rmtree(tmp_path / "hf/assets")
    with new_process() as process:
        assert ask(process, dataset.resolve_revision) == second
        assert ask(process, rows_of, "mini", first) == MINI

    next(tmp_path.glob(f"hf/hub/*/snapshots/{first}/mini/*00001-of*")).unlink()
    with new_process() as process, pytest.raises(InputError, match="1 of its 2 files"):
        ask(process, rows_of, "mini", first)


def test_each_failure_names_its_cause(hub):
    def refuses(message, function, *arguments):
        with pytest.raises(InputError, match=message):
            ask(process, function, *arguments)

    with new_process() as process:
        refuses("no dataset .* that you may read", dataset.resolve_revision)
        commit = publish_dataset(hub)
        refuses("no revision 'v9'", dataset.resolve_revision, "v9")
        refuses("no revision", dataset.resolve_revision, "0" * 40)
        refuses("is not a revision", dataset.resolve_revision, "../main")
        refuses("unknown config 'tim'. Did you mean 'time'", rows_of, "tim", commit)
        refuses("no validation rows", rows_of, "time", commit)
        refuses("found no search/validation", rows_of, "search", commit)
        hub.refusal = (403, "GatedRepo")
        refuses("is gated.*HF_TOKEN", rows_of, "mini", commit)
        hub.stop()
        refuses("not in the cache and could not be fetched", files.hub_files)


def test_a_file_is_fetched_once_when_it_is_first_read(hub, monkeypatch):
    commit = publish_files(hub)
    with new_process() as one, new_process() as other:
        source = ask(one, files.hub_files)
        assert (source.revision, ask(other, source.size, NOTE), hub.downloads) == (commit, 300_000, {})

        readers = [process.submit(read_in_threads, source, NOTE) for process in (one, other)]

        assert [each.result() for each in readers] == [{b"x" * 300_000}] * 2
        assert hub.downloads == {f"demo_filesystem/{NOTE}": 1}
        for method in (source.read, source.size):
            with pytest.raises(InfraError, match=r"has no file 'demo_filesystem/absent\.txt'"):
                ask(one, method, "absent.txt")

    hub.stop()
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    with new_process() as offline:
        assert ask(offline, files.hub_files) == source
        assert (len(ask(offline, source.read, NOTE)), ask(offline, source.size, "b.txt")) == (300_000, 3)
        with pytest.raises(InfraError, match="not in the cache"):
            ask(offline, source.read, "b.txt")
