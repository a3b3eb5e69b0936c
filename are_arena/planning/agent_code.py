"""Recording which version of the user's code an arm runs."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from adapters.custom.code_files import collections_digest, file_digest, refuse_unclear_imports
from adapters.custom.source import Reference
from adapters.registry import AgentSpec, agent_files
from are_core.base.agent_names import agent_label, is_reference


def code_fields(agents: Sequence[AgentSpec]) -> dict[str, Any]:
    """Return the `code_files` and `code_paths` of an arm with these agents. Raises `InputError`."""
    refuse_unclear_imports([Reference.parse(str(each)) for each in agents if is_reference(each)])
    digests = {path: file_digest(path) for path in sorted({path for each in agents for path in agent_files(each)})}
    # Named from the folder that holds them all, so that a project can be moved.
    folder = Path(os.path.commonpath([path.parent for path in digests])) if digests else Path()
    named = {path.relative_to(folder).as_posix(): digest for path, digest in digests.items()}
    for function in filter(callable, agents):
        if digest := collections_digest(function):
            named[f"a list or dict named by {agent_label(function)}"] = digest
    return {"code_files": named or None, "code_paths": digests}
