"""Scenarios with a chosen set of files."""

from dataclasses import replace

from tests.support.scenarios import ask, document, load


def files_document(names, *events, **definition):
    """`names` gives each file in Documents the further keys of its node."""
    stored = document(ask(), *events, **definition)
    files = [{"name": name, "type": "file", **keys} for name, keys in names.items()]
    stored["apps"][-1]["app_state"]["files"]["children"] = [
        {"name": "Documents", "type": "directory", "children": files}
    ]
    return stored


def with_files(names, source, *events):
    return replace(load(files_document(names, *events)), files=source)
