"""Playing an episode from the first message to the verdict."""

import traceback
from collections.abc import Callable
from contextlib import suppress

from are_core.base.redaction import redact
from are_core.episode.agent import Adapter, Agent, Role
from are_core.episode.app_tools import app_tools
from are_core.episode.briefing import write_briefing
from are_core.episode.context import AgentContext
from are_core.episode.episode import Episode
from are_core.episode.observed_team import record_observed_team
from are_core.episode.settings import EpisodeSettings
from are_core.episode.toolbox import BoundTool, send_answer
from are_core.errors import InfraError, JudgeError, describe_exception, shorten
from are_core.models.provider import Provider
from are_core.review.reviewer import review
from are_core.scenario.rubric import Rubric
from are_core.trace.trace import MAIN_NODE, Status, StopReason, Trace
from are_core.trace.verdict import Verdict
from are_core.verifier.lost_calls import lost_calls
from are_core.verifier.verify import Verifier

_UNWIND_REAL_SECONDS = 1.0
_LIMITS: tuple[StopReason, ...] = (
    "model_call_limit",
    "tool_call_limit",
    "token_limit",
    "cost_limit",
    "context_overflow",
)
STATUS_WITHOUT_VERDICT: dict[StopReason, Status] = {
    "wall_limit": "budget",
    "agent_error": "agent_error",
    "infra_error": "infra_error",
    "judge_error": "judge_error",
}


def play_alone(episode: Episode, adapter: Adapter, provider: Provider, instructions: str = "") -> Trace:
    """Run one agent, with every tool and any instructions beyond the briefing, and return the finished trace."""
    context, tools, briefing = set_up_alone(episode, instructions)
    trace = play(context, Role(adapter, provider, tools, briefing))
    if framework := context.members.framework:
        record_observed_team(trace, framework, provider.spec, [each.tool.name for each in tools])
    return trace


def set_up_alone(episode: Episode, instructions: str = "") -> tuple[AgentContext, list[BoundTool], str]:
    """Return the context, the tools and the instructions of an episode's only agent."""
    context = AgentContext(episode, MAIN_NODE, episode.settings.limits.model_calls)
    episode.audience = lambda _tool: [context.inbox]
    briefing = write_briefing(episode.scenario, episode.settings.notifications, episode.apps)
    return context, list(app_tools(episode).values()), f"{briefing}\n\n{instructions}" if instructions else briefing


def play(context: AgentContext, role: Role) -> Trace:
    """Run an episode in which this agent serves the user, and return the finished trace."""
    episode = context.episode
    episode.trace.scripted = role.provider.spec.is_scripted
    start_agent(episode, context.node, lambda: serve_user(context, role))
    _supervise(episode)
    return score(episode)


def start_agent(episode: Episode, node: str, work: Callable[[], None]) -> None:
    """Schedule an agent's work to begin now. If it raises, the episode ends, with the error as the reason."""
    episode.scheduler.spawn(node, lambda: _guarded(episode, node, work))


def respond(context: AgentContext, agent: Agent, message: str) -> str:
    """Have an agent work on a message. If it answers without calling the gateway, count one unmetered step."""
    context.meter.restart_gap()
    answer: str = context.event_loop.result_of(agent.respond(message))
    with context.lock:
        context.require_running()
        if context.meter.acts_alone:
            context.mark_unmetered()
            context.charge_unmetered_step()
    return answer


def serve_user(context: AgentContext, role: Role) -> None:
    """Have an agent answer whatever wakes it, until the episode ends."""
    agent = role.build_agent(context)
    while True:
        context.sleep_until_notified()
        answer = respond(context, agent, context.inbox.take())
        while answer.strip() and not context.has_spoken:
            sent = send_answer(context, role.tools, answer)
            if not sent.is_refusal:
                break
            answer = respond(context, agent, f"Your final answer did not reach the user. {sent.text}")


def _guarded(episode: Episode, node: str, work: Callable[[], None]) -> None:
    """Once the episode has ended, what an agent raises while unwinding changes nothing."""
    try:
        work()
    except InfraError as error:
        episode.stop("infra_error", str(error))
    except BaseException as error:  # noqa: BLE001 - an agent may even call sys.exit()
        if episode.ending is None:
            detail = shorten(redact(f"The agent {node} raised {describe_exception(error)}"), 500)
            episode.stop("agent_error", detail, redact(traceback.format_exc()))


def _supervise(episode: Episode) -> None:
    """Start the clock and hold the agents to the wall limit."""
    limit = episode.settings.limits.wall_seconds
    episode.wall_clock.restart()
    try:
        episode.scheduler.resume_next()
        while not episode.scheduler.wait_until_stopped(max(limit - episode.wall_clock.charged_seconds, 0.01)):
            episode.enforce_wall_limit()
        episode.open_calls.end_all(episode.world.now)
    finally:
        episode.stop("infra_error", "The run was interrupted.")
        episode.scheduler.clean_ups.close()
    episode.scheduler.join(_UNWIND_REAL_SECONDS)


def score(episode: Episode) -> Trace:
    """Finish the trace of an episode that has ended."""
    trace, ending = episode.trace, episode.ending
    assert ending is not None
    trace.end_time = episode.world.now
    trace.stop_reason, trace.stop_detail, trace.traceback = ending.reason, ending.detail, ending.traceback
    trace.unmetered |= bool(trace.tool_calls) and not trace.model_calls
    trace.scripted &= bool(trace.model_calls) or not trace.unmetered
    give_verdict(trace, episode.verifier, episode.settings)
    trace.judge_answers = list(episode.judge.answers.values()) if episode.judge else []
    trace.wall_seconds = round(episode.wall_clock.total_seconds, 3)
    return trace


def give_verdict(trace: Trace, verifier: Verifier, settings: EpisodeSettings) -> None:
    """Score a trace that has its stop reason."""
    _set_status(trace, verifier, settings)
    is_scored = trace.scoring == "oracle" and trace.status not in ("infra_error", "judge_error")
    trace.matched_share = verifier.matched_share(trace, settings.rules) if is_scored else None
    trace.lost_calls = lost_calls(trace, verifier.reference)


def _set_status(trace: Trace, verifier: Verifier, settings: EpisodeSettings) -> None:
    """Set the status of a trace that has its stop reason, and its verdict and review if that reason allows them."""
    assert trace.stop_reason is not None
    trace.status = STATUS_WITHOUT_VERDICT.get(trace.stop_reason)
    if trace.status is not None:
        return
    rubric = settings.rubric if isinstance(settings.rubric, Rubric) else verifier.scenario.rubric
    try:
        verdict = verifier.verify(trace, settings.rules) if trace.scoring == "oracle" else None
        trace.review = review(trace, rubric, verifier.judge) if rubric else None
    except JudgeError as error:
        trace.status, trace.stop_detail = "judge_error", str(error)
        return
    trace.verdict, outcome = verdict, verdict or trace.review
    assert outcome is not None
    trace.status = "passed" if outcome.passed else "budget" if trace.stop_reason in _LIMITS else "failed"
    if verdict:
        with suppress(JudgeError):
            trace.rules_disagree = _other_rules_disagree(trace, verifier, verdict)


def _other_rules_disagree(trace: Trace, verifier: Verifier, verdict: Verdict) -> bool:
    """Compare up to the turn that failed, since a failed gate means that later turns were never played."""
    turns = verdict.failure.turn + 1 if verdict.failure else None
    other = verifier.verify(trace, "strict" if verdict.rules == "gaia2" else "gaia2", turns)
    return other.passed != verdict.passed
