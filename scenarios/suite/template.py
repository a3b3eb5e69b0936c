"""A kind of task: how to draw one, and how to solve it."""

import re
from abc import ABC, abstractmethod
from collections.abc import Mapping
from typing import TYPE_CHECKING, ClassVar

from scenarios.suite.phrase import Phrase

if TYPE_CHECKING:
    from scenarios.suite.phone import Phone
    from scenarios.suite.task import Task

Asked = Mapping[str, str]
"""The values that a prompt states, as read from its text."""


class Template(ABC):
    prompt: ClassVar[Phrase]

    @property
    def name(self) -> str:
        return re.sub(r"(?<=.)([A-Z])", r"_\1", type(self).__name__).lower()

    @abstractmethod
    def draw(self, task: "Task") -> None:
        """Add to the world what the task needs, ask for it, and state the right outcome."""

    @abstractmethod
    def solve(self, phone: "Phone", asked: Asked) -> str | None:
        """Do the task as an agent would, and return the last message to the user if it matters.

        It words its texts differently from the oracle, and fails wherever it finds two readings.
        """
