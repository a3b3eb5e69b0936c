"""Turning what a user names as a source into scenario documents."""

import itertools
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any, Protocol

from are_arena.arms import CONDITIONS
from are_arena.store.record import SourceRecord
from are_arena.store.source_names import GENERATED_SUITES, SourceName, file_source, parse_name
from are_core.apps.app import App
from are_core.apps.file_source import folder_files
from are_core.base.seeds import digest
from are_core.errors import InputError, unknown
from are_core.scenario.loading import Document
from are_core.scenario.scenario import CAPABILITIES
from scenarios.authoring.sources import scenario_documents

FULL = "full"
_HUB_FILES = "gaia2"
_REPEATS_OF_THE_FULL_PROTOCOL = 3


class BuiltScenario(Protocol):
    """A scenario that was written in Python."""

    def to_document(self) -> Document: ...


@dataclass(frozen=True)
class SourceOptions:
    """How sources are read.

    Attributes:
        files: A folder with the content of the scenarios' files, or `gaia2[@REVISION]` for the Hub's.
        levels: The composed suite's difficulties, from 1 to 5. Empty for its default.
    """

    suite_seed: int = 0
    files: str | None = None
    own_apps: tuple[type[App[Any]], ...] = ()
    levels: Sequence[int] = ()


@dataclass(frozen=True)
class _Part:
    documents: Callable[[], Iterator[Document]]
    condition: str | None = None


@dataclass(frozen=True, eq=False)
class Source:
    """Scenarios that can be read any number of times, one at a time and in the same order."""

    record: SourceRecord
    parts: Sequence[_Part]

    @property
    def default_repeats(self) -> int | None:
        return _REPEATS_OF_THE_FULL_PROTOCOL if any(part.condition for part in self.parts) else None

    def documents(self) -> Iterator[Document]:
        """Yield each scenario once."""
        return (document for document, condition in self.entries() if condition is None)

    def entries(self) -> Iterator[tuple[Document, str | None]]:
        """Yield each scenario with the condition that it is played under, if any.

        Levels and the parts of the full protocol take turns, so that a run that is cut short has met all of them.
        """
        streams = [zip(part.documents(), itertools.repeat(part.condition)) for part in self.parts]
        files = file_source(self.record.files)
        for document, condition in filter(None, itertools.chain.from_iterable(itertools.zip_longest(*streams))):
            yield replace(document, files=files), condition


def open_source(source: "str | Path | BuiltScenario", options: SourceOptions | None = None) -> Source:
    """Open a file, a folder, a built scenario, `builtin[:SUBSET]`, `composed[:SUBSET]` or `gaia2:CONFIG[@REVISION]`.

    Raises `InputError`.
    """
    options = options or SourceOptions()
    named = parse_name(source)
    if named is not None:
        record, parts = _open_suite(named, options) if named.kind in GENERATED_SUITES else _open_dataset(named)
    elif isinstance(source, str | Path):
        record, parts = (
            SourceRecord(name=str(source)),
            [_Part(partial(scenario_documents, Path(source).expanduser(), options.own_apps))],
        )
    else:
        document = source.to_document()
        record, parts = SourceRecord(name=document.origin), [_Part(partial(iter, [document]))]
    files = options.files or (_HUB_FILES if record.kind == "gaia2" else None)
    return Source(record.model_copy(update={"files": files and _pinned(files)}), parts)


def _pinned(files: str) -> str:
    if (hub := parse_name(files)) and hub.kind == _HUB_FILES:
        from scenarios.gaia2.files import hub_files

        return f"{_HUB_FILES}@{hub_files(hub.revision).revision}"
    return str(folder_files(Path(files)).folder)


def _open_suite(named: SourceName, options: SourceOptions) -> tuple[SourceRecord, list[_Part]]:
    name, seed = f"{named.kind}:{named.subset or 'all'}", options.suite_seed
    if named.revision:
        title = GENERATED_SUITES[named.kind]
        raise InputError(f"{name}@{named.revision}: the {title} has no revisions. Choose one with --suite-seed.")
    if named.kind == "builtin":
        from scenarios import suite

        parts = _parts(name, list(suite.SUBSETS), lambda subset: suite.documents(subset, seed))
        identity: dict[str, Any] = {"version": suite.SUITE_VERSION, "digest": suite.recorded_digest(seed)}
    else:
        from scenarios import composed

        levels = sorted(set(options.levels)) or [composed.DEFAULT_LEVEL]
        readers = [partial(composed.documents, suite_seed=seed, level=level) for level in levels]
        parts = [part for read in readers for part in _parts(name, list(composed.SUBSETS), read)]
        digests = [composed.suite_digest(seed, level) for level in levels]
        identity = {
            "version": composed.SUITE_VERSION,
            "digest": digest(digests) if levels[1:] else digests[0],
            "levels": levels,
        }
    return SourceRecord(name=name, kind=named.kind, suite_seed=seed, **identity), parts


def _open_dataset(named: SourceName) -> tuple[SourceRecord, list[_Part]]:
    from scenarios.gaia2 import dataset

    name = f"gaia2:{named.subset or ''}"
    # A wrong name is refused before the network is asked for anything.
    parts = _parts(name, list(dataset.CONFIGS), lambda config: dataset.documents(config, revision))
    revision = dataset.resolve_revision(named.revision)
    return SourceRecord(name=name, kind="gaia2", version=revision), parts


def _parts(source: str, subsets: Sequence[str], read: Callable[[str], Iterator[Document]]) -> list[_Part]:
    subset = source.partition(":")[2]
    if subset == FULL:
        by_capability = [_Part(partial(read, capability)) for capability in CAPABILITIES]
        return by_capability + [_Part(partial(read, "mini"), condition) for condition in CONDITIONS]
    if subset not in subsets:
        raise InputError(f"{source}: {unknown('subset', subset, [*subsets, FULL])}")
    return [_Part(partial(read, subset))]
