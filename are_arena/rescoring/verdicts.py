"""What a saved episode's outcome becomes under another verifier."""

from agent2agent.blame import find_blame
from are_arena.arms import Arm
from are_core.base.seeds import Seed
from are_core.episode.episode import scoring_of
from are_core.episode.play import give_verdict
from are_core.errors import JudgeError
from are_core.scenario.scenario import Scenario
from are_core.trace.trace import Trace
from are_core.verifier.judge import Judge
from are_core.verifier.verify import Verifier

CUT_SHORT = "Cut short:"


def judged_again(saved: Trace, scenario: Scenario, arm: Arm, judge: Judge | None) -> Trace:
    """Return a copy of a trace with the outcome that the arm's rules and this judge give it."""
    rules = arm.settings.rules
    scoring = arm.settings.model_dump(include={"rules", "judge", "rubric"})
    cleared = dict.fromkeys(("verdict", "review", "blame", "rules_disagree"))
    trace = saved.model_copy(update={**cleared, "lost_calls": [], "settings": saved.settings | scoring})
    trace.scoring = scoring_of(scenario, arm.settings)
    if saved.status == "judge_error" and not (trace.scoring == "rubric" and saved.stop_reason == "judge_error"):
        trace.stop_detail = None
    verifier = Verifier(scenario, Seed(trace.seed, scenario.id, trace.repeat), judge)
    try:
        if trace.scoring == "oracle" and trace.stop_reason in ("gate_failed", "judge_error"):
            turns = closed_turns(trace, scenario)
            is_open = verifier.verify(trace, rules, turns).passed
            trace.stop_reason = "gate_failed"
            if is_open:
                raise JudgeError(
                    f"{CUT_SHORT} turn {turns} of {scenario.turn_count} passes now, but the episode was stopped there, "
                    "so the later turns were never played."
                )
        give_verdict(trace, verifier, arm.settings)
    except JudgeError as error:
        trace.status, trace.stop_reason, trace.stop_detail = "judge_error", saved.stop_reason, str(error)
    trace.judge_answers = list(judge.answers.values()) if judge else []
    trace.blame = find_blame(trace, scenario)
    return trace


def closed_turns(trace: Trace, scenario: Scenario) -> int:
    """Count the agent's messages to the user."""
    return sum(
        call.write and call.error is None and scenario.tools[call.tool].speaks_to_user for call in trace.tool_calls
    )
