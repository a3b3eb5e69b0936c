"""Explaining the failures in traces of earlier releases as today's are explained. No verdict changes."""

from agent2agent.blame import find_blame
from are_core.base.seeds import Seed
from are_core.trace.trace import Trace
from are_core.trace.verdict import Failure
from are_core.verifier.lost_calls import lost_calls
from are_core.verifier.reference import Reference
from are_core.verifier.verify import Verifier


def explained_anew(trace: Trace, reference: Reference) -> Trace:
    """Return a failed episode's trace with its lost calls, its cause and today's wording."""
    verdict, scenario = trace.verdict, reference.scenario
    if verdict is None or verdict.failure is None:
        return trace.model_copy(update={"lost_calls": lost_calls(trace, reference)})
    # No judge is at hand, so the new wording is taken only if it tells of the very same failure.
    again = Verifier(scenario, Seed(trace.seed, scenario.id, trace.repeat), None).verify(trace, verdict.rules).failure
    if again and _is_same(again, verdict.failure) and all(miss.kind != "text" for miss in again.misses):
        verdict = verdict.model_copy(update={"failure": again})
    trace = trace.model_copy(update={"verdict": verdict})
    trace.lost_calls = lost_calls(trace, reference)
    trace.blame = find_blame(trace, scenario)
    return trace


def _is_same(one: Failure, other: Failure) -> bool:
    fields = {"kind", "turn", "expected_event", "closest_call"}
    return one.model_dump(include=fields) == other.model_dump(include=fields)
