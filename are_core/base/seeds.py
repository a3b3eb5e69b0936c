"""Randomness that is the same in every process."""

import hashlib
import random
from dataclasses import dataclass

from are_core.base.json_text import dump_json


def digest(*parts: object) -> str:
    """Return a stable hexadecimal digest of JSON values."""
    return hashlib.sha256(dump_json(parts)).hexdigest()


@dataclass(frozen=True)
class Seed:
    """What an episode's ids and prices derive from. It leaves the arm out, so that all arms meet the same world."""

    run_seed: int
    scenario_id: str
    repeat: int

    def digest(self, *purpose: object) -> str:
        """Return a digest that belongs to one purpose."""
        return digest(self.run_seed, self.scenario_id, self.repeat, *purpose)

    def random(self, *purpose: object) -> random.Random:
        """Return a random stream of its own for one purpose, so that drawing for one never shifts another."""
        return random.Random(int(self.digest(*purpose), 16))
