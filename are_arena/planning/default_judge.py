"""Saying so when a model that we do not see will be scored without a judge model."""

from are_arena.planning.experiment import Experiment


def judge_warnings(experiment: Experiment) -> list[str]:
    """Return a warning if no judge was chosen, unless all scenarios are built in and so need none."""
    if experiment.settings.judge is not None or all(each.record.kind == "builtin" for each in experiment.sources):
        return []
    return [
        "no judge was chosen, so free text passes only if it equals the oracle's or meets the scenario's fact checks. "
        "Give a model as the judge, or exact to accept this."
    ]
