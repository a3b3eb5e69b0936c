"""Gaia2's scenarios, by the name of a config."""

import re
from collections.abc import Iterator

from are_core.base.extras import require_extra
from are_core.errors import InfraError, InputError, unknown
from are_core.scenario.loading import Document
from are_core.scenario.parquet import parquet_cells
from are_core.scenario.scenario import CAPABILITIES
from scenarios.gaia2.hub import Snapshot, open_snapshot

REPOSITORY = "meta-agents-research-environments/gaia2"
CONFIGS = (*CAPABILITIES, "mini")
# The other split is private.
_SPLIT = "validation"


def resolve_revision(revision: str | None = None) -> str:
    """Return the commit hash of a branch, tag or commit; `main` by default. Raises `InputError`."""
    require_extra("gaia2", "pyarrow", "The Gaia2 dataset")
    return open_snapshot(REPOSITORY, revision).commit


def documents(config: str, revision: str) -> Iterator[Document]:
    """Yield a config's scenarios one at a time, fetching each file when it is reached. Raises `InputError`."""
    if config.lower() not in CONFIGS:
        raise InputError(f"gaia2: {unknown('config', config, CONFIGS)}")
    config, rows = config.lower(), 0
    snapshot = Snapshot(REPOSITORY, resolve_revision(revision))
    try:
        for shard in _shards(snapshot, config):
            for content in parquet_cells(snapshot.download(shard)):
                rows += 1
                # Not its place in the cache, which differs from one machine to the next.
                yield Document(f"gaia2:{config}, row {rows}", content)
    except InfraError as error:
        raise InputError(f"gaia2:{config}: {error}") from None
    if not rows:
        raise InputError(f"gaia2:{config}: {REPOSITORY} has no {_SPLIT} rows for it at {snapshot.commit}.")


def _shards(snapshot: Snapshot, config: str) -> list[str]:
    shards = sorted(path for path in snapshot.sizes() if re.fullmatch(rf"{config}/{_SPLIT}\b.*\.parquet", path))
    # Offline, the listing may be only what the cache holds. A part of a config must not pass for the whole.
    counts = [int(found[1]) for path in shards if (found := re.search(r"-of-(\d+)\b", path))]
    if len(shards) < max(counts, default=1):
        found_part = f"only {len(shards)} of its {max(counts)} files" if shards else f"no {config}/{_SPLIT}*.parquet"
        raise InputError(
            f"gaia2:{config}: found {found_part} in {REPOSITORY} at {snapshot.commit}. "
            "If you are offline, run once with a connection."
        )
    return shards
