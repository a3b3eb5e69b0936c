"""Finding what is wrong with a scenario before an episode is paid for."""

from are_core.scenario.loading import check_app_states
from are_core.scenario.scenario import Scenario
from are_core.seeds import Seed
from are_core.verifier.reference import Reference


def check_scenario(scenario: Scenario, run_seed: int) -> list[str]:
    """Read all its app states and play its oracle. Returns warnings, and raises `InputError`."""
    check_app_states(scenario)
    reference = Reference(scenario, Seed(run_seed, scenario.id, repeat=1))
    return [f"{scenario.origin}: {warning}" for warning in (*scenario.warnings, *reference.warnings())]
