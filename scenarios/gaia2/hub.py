"""A dataset repository on the Hub at one commit. What has been fetched once is there offline."""

import re
import uuid
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache, partial
from pathlib import Path
from typing import Any

import orjson

from are_core.base.json_text import dump_json
from are_core.base.redaction import redact
from are_core.errors import InfraError, InputError, shorten

_TIMEOUT_REAL_SECONDS = 20
_COMMIT = re.compile(r"[0-9a-f]{40}")
_BRANCH_OR_TAG = re.compile(r"\w[\w.-]*(/\w[\w.-]*)*", re.ASCII)


class _Unreachable(InfraError):
    """The Hub gave no answer, so the cache may stand in for it."""


@dataclass(frozen=True)
class Snapshot:
    """Methods raise `InfraError`."""

    repository: str
    commit: str

    def sizes(self) -> dict[str, int | None]:
        """Return every file's size by its path. Offline, a cache that another program filled gives what it holds."""
        return _sizes(self)

    def download(self, path: str, *, quietly: bool = False) -> Path:
        """Return a file's place in the cache. The library's locks make that one fetch for all threads and processes."""
        from huggingface_hub import hf_hub_download
        from huggingface_hub.utils.tqdm import tqdm

        bar: Any = partial(tqdm, disable=True) if quietly else None
        try:
            return Path(
                hf_hub_download(self.repository, path, repo_type="dataset", revision=self.commit, tqdm_class=bar)
            )
        except Exception as error:  # noqa: BLE001 - see _explain
            raise _explain(error, self.repository, self.commit, path) from None


def open_snapshot(repository: str, revision: str | None) -> Snapshot:
    """Pin a branch, tag or commit; `main` by default. Offline, a name means what it last did. Raises `InputError`."""
    revision = revision or "main"
    if not _BRANCH_OR_TAG.fullmatch(revision):
        raise InputError(f"{shorten(revision)!r} is not a revision. Give a branch, a tag or a commit hash.")
    last_known = _cache_folder(repository) / "refs" / revision
    try:
        if _COMMIT.fullmatch(revision.lower()):
            snapshot = Snapshot(repository, revision.lower())
        else:
            try:
                snapshot, _ = _ask_hub(repository, revision)
                _keep(last_known, snapshot.commit.encode())
            except _Unreachable:
                if not last_known.is_file():
                    raise
                snapshot = Snapshot(repository, last_known.read_text(encoding="utf-8").strip())
        snapshot.sizes()
    except InfraError as error:
        raise InputError(str(error)) from None
    return snapshot


@lru_cache(maxsize=8)
def _sizes(snapshot: Snapshot) -> dict[str, int | None]:
    with suppress(OSError, orjson.JSONDecodeError):
        return dict(orjson.loads(_listing_path(snapshot).read_bytes()))
    try:
        return _ask_hub(snapshot.repository, snapshot.commit)[1]
    except _Unreachable:
        folder = _cache_folder(snapshot.repository) / "snapshots" / snapshot.commit
        if not folder.is_dir():
            raise
        files = (each for each in folder.rglob("*") if each.is_file())
        return {each.relative_to(folder).as_posix(): each.stat().st_size for each in files}


def _ask_hub(repository: str, revision: str) -> tuple[Snapshot, dict[str, int | None]]:
    """Get a revision's commit and listing, and keep the listing, which never changes."""
    from huggingface_hub import HfApi

    try:
        info = HfApi().dataset_info(repository, revision=revision, files_metadata=True, timeout=_TIMEOUT_REAL_SECONDS)
    except Exception as error:  # noqa: BLE001 - see _explain
        raise _explain(error, repository, revision) from None
    if not _COMMIT.fullmatch(info.sha or ""):
        raise InfraError(f"The Hub named no commit for {repository} at {revision}. Check HF_ENDPOINT.")
    snapshot = Snapshot(repository, str(info.sha))
    sizes = {each.rfilename: each.size for each in info.siblings or ()}
    _keep(_listing_path(snapshot), dump_json(sizes))
    return snapshot, sizes


def _explain(error: Exception, repository: str, revision: str, path: str | None = None) -> InfraError:
    """Word any failure. Those of the network have no common class, and change with the library's HTTP client."""
    from huggingface_hub import errors

    if isinstance(error, errors.GatedRepoError):
        return InfraError(f"{repository} is gated. Accept its terms on the Hub, then set HF_TOKEN to your token.")
    if isinstance(error, errors.RepositoryNotFoundError):
        return InfraError(f"The Hub has no dataset {repository} that you may read. Check HF_TOKEN and HF_ENDPOINT.")
    if isinstance(error, errors.RevisionNotFoundError):
        return InfraError(f"{repository} has no revision {revision!r}. Give a branch, a tag or a commit hash.")
    if isinstance(error, errors.RemoteEntryNotFoundError):
        return InfraError(f"{repository} has no file {shorten(path or '')!r} at {revision}.")
    wanted = f"{shorten(path)!r} of {repository}" if path else repository
    cause = shorten(redact(" ".join(f"{type(error).__name__}: {error.__cause__ or error}".split())), 200)
    return _Unreachable(
        f"{wanted} at {revision} is not in the cache and could not be fetched ({cause}). "
        "Run once with a connection and without HF_HUB_OFFLINE, or use a local copy."
    )


def _cache_folder(repository: str) -> Path:
    from huggingface_hub import constants

    return Path(constants.HF_HUB_CACHE, f"datasets--{repository.replace('/', '--')}")


def _listing_path(snapshot: Snapshot) -> Path:
    from huggingface_hub import constants

    return Path(constants.HF_ASSETS_CACHE, "are_arena", *snapshot.repository.split("/"), f"{snapshot.commit}.json")


def _keep(path: Path, content: bytes) -> None:
    """Write to a cache, which other runs may be using, and which may be read-only."""
    with suppress(OSError):
        path.parent.mkdir(parents=True, exist_ok=True)
        draft = path.with_name(f".{uuid.uuid4().hex}.part")
        draft.write_bytes(content)
        draft.replace(path)
