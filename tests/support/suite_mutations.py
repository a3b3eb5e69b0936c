"""Damaged copies of a trace that passed. The verifier must fail every one."""

from are_core.base.seeds import Seed
from are_core.verifier.verify import Verifier

_WRONG_TIME = "2025-01-01 03:00:00"


def surviving_mutations(scenario, trace):
    """Return the kinds of damage that were tried, and a description of each damaged trace that still passes."""
    verifier = Verifier(scenario, Seed(trace.seed, scenario.id, trace.repeat), None)
    calls = {call.sequence: call for call in trace.tool_calls}
    tried, survivors = set(), []
    for event_id, sequence in trace.verdict.matches.items():
        if sequence in calls:
            others = [call for call in trace.tool_calls if call.sequence != sequence]
            for kind, detail, replacements in _mutations(scenario, scenario.events[event_id], calls[sequence]):
                tried.add(kind)
                if verifier.verify(trace.model_copy(update={"tool_calls": others + replacements}), "gaia2").passed:
                    survivors.append(f"{event_id}: {kind} {detail}")
    return tried, survivors


def _mutations(scenario, event, call):
    def changed(**fields):
        return [call.model_copy(update=fields)]

    def with_argument(name, value):
        return changed(arguments=call.arguments | {name: value})

    yield "dropped", "", []
    if not event.closes_turn:
        yield "doubled", "", [call, call]
    for name in event.tool.spec.checks:
        # Where the oracle invites nobody, Gaia2's rules leave the attendees unchecked.
        if name != "attendees" or event.arguments.get(name):
            yield "wrong", name, with_argument(name, _other_value(name, call.arguments[name]))
    for check in event.fact_checks:
        if check.must_say or check.must_affirm:
            name, _, key = (check.argument or "content").partition(".")
            yield "wrong", name, with_argument(name, {key: "Something else"} if key else "Something else")
        if not check.argument:
            rivals = [*check.must_not_say, *check.must_not_affirm]
            for rival in [each for each in rivals if isinstance(each, str)][:3]:
                yield "guessed", rival, with_argument("content", f"{call.arguments['content']} Or else {rival}.")
        if check.no_rival_values and check.must_affirm[0][0].lstrip("+").replace(".", "").isdigit():
            yield "guessed", "numbers", with_argument("content", f"{call.arguments['content']} Otherwise 977.")
    # Acting before the cue: on a guess, or without waiting for the reply.
    if event.turn > 0 or any(scenario.events[parent].kind == "env" for parent in event.dependencies):
        yield "early", "before its cue", changed(sequence=1, time=scenario.start_time)
    if event.delay > 1:
        yield "late", "", changed(time=call.time + (61 if event.comparator == "LESS_THAN" else 30))
        if event.comparator != "LESS_THAN":
            yield "early", "", changed(time=call.time - 30)


def _other_value(name, value):
    if name.endswith("time"):
        return _WRONG_TIME
    if isinstance(value, bool):
        return not value
    if isinstance(value, int):
        return value + 1
    if isinstance(value, list) or name in ("cc", "attachment_paths"):
        return [*(value or ()), "another@postbox.example"]
    return f"{value or ''}7"
