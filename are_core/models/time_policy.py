"""How much simulated time a model call costs."""

import re
from dataclasses import dataclass

from are_core.models.provider import Completion

_FIXED_SECONDS = 1.0


@dataclass(frozen=True)
class TimePolicy:
    """`measured`, `fixed`, or a rate in output tokens a second."""

    name: str
    tokens_per_second: float | None = None

    @classmethod
    def parse(cls, text: str) -> "TimePolicy":
        """Read a policy as the command line gives it. Raises `ValueError`."""
        text = text.strip().lower()
        if text in ("measured", "fixed"):
            return cls(text)
        rate = re.fullmatch(r"(\d+(?:\.\d+)?) ?(?:tps|/s)?", text)
        if rate is None or float(rate[1]) == 0:
            raise ValueError(f"should be measured, fixed or a rate in tokens a second such as 50, got {text!r}")
        return cls(f"{float(rate[1]):g}tps", float(rate[1]))

    def charge(self, completion: Completion) -> float:
        """Return the simulated seconds that a call takes, to the millisecond."""
        if self.tokens_per_second is not None:
            return round(completion.usage.output_tokens / self.tokens_per_second, 3)
        return _FIXED_SECONDS if self.name == "fixed" else round(completion.latency_seconds, 3)
