"""The rule of `--stop-when-clear` as `run.json` holds it: fixed before the first episode, with how far it has come."""

from typing import Literal

from pydantic import BaseModel, ConfigDict

Ending = Literal["settled", "futile"]

_ENDINGS: dict[Ending, str] = {
    "settled": "one arm was clearly ahead",
    "futile": "the rest was unlikely to show a winner, which does not show that the arms are equal",
}


class Look(BaseModel):
    """A point at which the arms are compared.

    Attributes:
        clusters: Those that are played between the look before and this one.
        fraction: Of all the planned tasks, the part that has been played by then.
        share: The part of the 5% level at which its tests and intervals are made.
    """

    model_config = ConfigDict(frozen=True)

    clusters: list[str]
    fraction: float
    share: float


class StoppingRule(BaseModel):
    """The planned looks.

    Attributes:
        current: The index of the look that is being played towards, or at which the run ended.
        ending: Why the run stopped before its last look.
    """

    model_config = ConfigDict(frozen=True)

    looks: list[Look]
    current: int = 0
    ending: Ending | None = None

    @property
    def clusters_so_far(self) -> set[str]:
        return {cluster for look in self.looks[: self.current + 1] for cluster in look.clusters}

    @property
    def share(self) -> float:
        """A run that has not stopped is judged as its whole plan, of which some episodes may be missing."""
        return self.looks[self.current if self.ending else -1].share

    @property
    def sentence(self) -> str:
        if self.ending:
            clusters = f"{len(self.clusters_so_far):,} of {sum(len(look.clusters) for look in self.looks):,} clusters"
            place = f"look {self.current + 1} of {len(self.looks)}, after {clusters}"
            return f"Stopped early as planned, at {place}: {_ENDINGS[self.ending]}."
        *early, last = (f"{look.fraction:.0%}" for look in self.looks)
        return f"--stop-when-clear compares the arms after {', '.join(early)} and {last} of the tasks."
