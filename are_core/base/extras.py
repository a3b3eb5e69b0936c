"""Optional dependencies, and the command that installs a missing one."""

import json
import pkgutil
from importlib import import_module, metadata
from typing import Any
from urllib.parse import urlsplit
from urllib.request import url2pathname

from are_core.errors import InputError


def require_extra(extra: str, module: str, feature: str) -> None:
    """Import one of an extra's modules, or raise an `InputError` that says what the feature needs."""
    try:
        import_module(module)
    except ImportError as error:
        raise InputError(f"{feature} needs the {extra} extra ({error}). Run: {install_command(extra)}") from None


def load_from_extra(extra: str | None, reference: str, feature: str) -> Any:
    """Return what `MODULE:NAME` refers to, where the module needs an extra, if one is named. Raises `InputError`."""
    if extra:
        require_extra(extra, reference.partition(":")[0], feature)
    return pkgutil.resolve_name(reference)


def install_command(extra: str) -> str:
    """Return the command that adds an extra, from wherever this copy was installed."""
    try:
        origin = json.loads(metadata.distribution("are-arena").read_text("direct_url.json") or "{}")
    except metadata.PackageNotFoundError:
        origin = {}
    url = urlsplit(origin.get("url", "file:."))
    if url.scheme == "file" and "vcs_info" not in origin:
        editable = "-e " if origin.get("dir_info", {}).get("editable") else ""
        return f'pip install {editable}"{url2pathname(url.path)}[{extra}]"'
    vcs = origin.get("vcs_info")
    # With the commit, so that adding an extra does not also change the benchmark.
    source = f"{vcs['vcs']}+{origin['url']}@{vcs['commit_id']}" if vcs else origin["url"]
    return f'pip install "are-arena[{extra}] @ {source}"'
