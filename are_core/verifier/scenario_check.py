"""Finding what is wrong with a scenario before an episode is paid for."""

from are_core.base.seeds import Seed
from are_core.errors import InfraError, InputError, JudgeError
from are_core.facts.arguments import left_unchecked
from are_core.scenario.loading import check_app_states
from are_core.scenario.scenario import Event, Scenario
from are_core.verifier.reference import Reference
from are_core.verifier.soft_checks import SoftChecks


def check_scenario(scenario: Scenario, run_seed: int) -> list[str]:
    """Read all its app states and play its oracle. Returns warnings, and raises `InputError`."""
    try:
        reference = Reference(scenario, Seed(run_seed, scenario.id, repeat=1))
    except InfraError as error:
        raise InputError(f"{scenario.origin}: its oracle cannot be played: {error}") from None
    finally:
        # Last, so that the states that the oracle has used are not built again. If it raises, that is the cause.
        check_app_states(scenario)
    _check_oracle_text(reference)
    return [f"{scenario.origin}: {warning}" for warning in (*scenario.warnings, *reference.warnings())]


def unchecked_text(scenario: Scenario) -> list[str]:
    """Return the ids of the expected actions with free text that only a judge model would accept in other words."""

    def needs_judge(event: Event) -> bool:
        names = event.tool.spec.free_text.arguments if event.kind == "oracle" and event.tool.spec.free_text else ()
        return any(left_unchecked(event.fact_checks, {name: event.arguments.get(name) for name in names}).values())

    return [event.id for event in scenario.events.values() if needs_judge(event)]


def _check_oracle_text(reference: Reference) -> None:
    soft_checks = SoftChecks(reference, judge=None, rules="strict")
    for expected in (each for turn in reference.turns for each in turn):
        place = f"{reference.scenario.origin}: event {expected.event.id!r}"
        try:
            miss = soft_checks.fact_miss(expected, expected.arguments, expected.arguments)
        except JudgeError as error:
            raise InputError(f"{place}: {error} Use a simpler one.") from None
        if miss:
            raise InputError(f"{place}: the oracle's own text fails its fact check: {miss.message}.")
