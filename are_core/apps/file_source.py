"""Where the content of a scenario's files comes from, if the scenario does not hold it."""

from typing import Protocol


class FileSource(Protocol):
    """Implementations can be pickled, since episodes may run in other processes."""

    def read(self, path: str) -> bytes:
        """Return the content of a file, given its path from the phone's root. Raises `InfraError`."""
