"""The rows of `results.jsonl`, one for each episode."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from pydantic import BaseModel, ConfigDict

from are_arena.arms import CONDITIONS, Arm
from are_arena.store.bad_replies import bad_replies, describe_bad_replies
from are_arena.store.coordination import coordination_tokens, repeated_reads
from are_arena.store.files import file_name
from are_arena.store.model_use import ModelUse, use_by_model
from are_arena.store.model_use import total_cost as total_cost
from are_core.journal.database import EpisodeKey as EpisodeKey
from are_core.trace.blame import Cause
from are_core.trace.chain import describe_chain
from are_core.trace.review import Review
from are_core.trace.trace import PANEL_MODE, Scoring, Status, StopReason, TeamNode, Trace, Usage

FROM_THE_JOURNAL = {"spent_usd", "resumed_replies", "shared_replies", "reused_replies", "reused_age_seconds"}
"""What only the run's journal knows of an attempt. Judging it again changes none of them."""

_UNSCORED = ("infra_error", "judge_error")
_SEEN_BY_THE_GATEWAY = ("model_calls", "input_tokens", "output_tokens", "cached_tokens", "tokens_estimated", "cost_usd")


class RowFailure(BaseModel):
    """Why an episode did not pass. `kind` is the verifier's if the status is `failed`, and else what ended it.

    Attributes:
        injected_fault: Whether noise swallowed the deciding call. None in rows of earlier releases.
        missed_window: Whether the closest call came too early or too late. None in rows of earlier releases.
    """

    kind: str
    message: str
    node: str | None = None
    cause: Cause | None = None
    injected_fault: bool | None = None
    missed_window: bool | None = None


class NodeUse(BaseModel):
    """What one agent of a team used. `sim_seconds` is the time of its own model calls."""

    framework: str
    model: str
    delegations: int
    handoffs: int = 0
    model_calls: int
    tool_calls: int
    input_tokens: int
    output_tokens: int
    cost_usd: float | None
    sim_seconds: float


class Measurements(BaseModel):
    """What an episode used. Null means unknown.

    Attributes:
        model_calls: A request that was retried counts once.
        tool_calls: Refused calls count too.
        failed_tool_calls: The calls that ended in an error.
        input_tokens: Summed over all model calls.
        output_tokens: Summed over all model calls.
        cached_tokens: The part of the input that came from the provider's prompt cache.
        tokens_estimated: Whether some tokens were estimated from the size of the text.
        cost_usd: What the arm would have paid alone. Null if a price is unknown, and for scripted models.
        spent_usd: What it really paid, with any killed attempts before it. A shared reply is paid for by the arm that
            asked first.
        judge_cost_usd: What the judge cost. A cached answer costs nothing.
        resumed_replies: Replies taken from an earlier attempt. This and the next three are null without a real model.
        shared_replies: Replies taken from another arm.
        reused_replies: Replies taken from an earlier run.
        reused_age_seconds: The age of the oldest reused reply.
        sim_seconds: The simulated duration.
        wall_seconds: The real duration.
        repairs: How often each kind of repair was made to the server's replies.
        accommodations: The ways in which requests were changed so that the server would take them.
        bad_replies: How many replies were `cut_off`, `filtered`, `unreadable` or `empty`.
        nodes: For each agent of a team: its `framework` and `model`, the `delegations` and `handoffs` that it received,
            its calls, tokens and `cost_usd`, and the `sim_seconds` of its own model calls. The row's own counts are the
            whole team's.
        coordination_tokens: The tokens of a team's model calls that led to no call of an app and no message to the
            user.
        repeated_reads: Reads that had been made before in the episode, with the same arguments and result.
        models: For each model that answered: the names that it was `asked_as`, its calls, tokens, `cost_usd` and
            `sim_seconds`.
        overruled: The settings that an agent asked for and did not get. A model's name that is not mapped appears as
            `model=NAME`.
    """

    model_calls: int | None = None
    tool_calls: int | None = None
    failed_tool_calls: int | None = None
    input_tokens: int | None = None
    output_tokens: int | None = None
    cached_tokens: int | None = None
    tokens_estimated: bool | None = None
    cost_usd: float | None = None
    spent_usd: float | None = None
    judge_cost_usd: float | None = None
    resumed_replies: int | None = None
    shared_replies: int | None = None
    reused_replies: int | None = None
    reused_age_seconds: int | None = None
    sim_seconds: float | None = None
    wall_seconds: float | None = None
    repairs: dict[str, int] | None = None
    accommodations: list[str] | None = None
    bad_replies: dict[str, int] | None = None
    nodes: dict[str, NodeUse] | None = None
    coordination_tokens: int | None = None
    repeated_reads: int | None = None
    models: dict[str, ModelUse] | None = None
    overruled: list[str] | None = None


class Outcome(BaseModel):
    """Which episode it was, and how it ended.

    Attributes:
        version: The version of the row's format.
        scenario_id: The scenario that was played.
        capability: The scenario's own, or in the full protocol `agent2agent` or `noise`.
        cluster: The group of similar tasks that it belongs to, such as a Gaia2 universe or a built-in template.
        arm: The arm's name. With one model, it is the value of `--agent`.
        agent: The arm's agent or team.
        model: The arm's model. In a team, it is the entry's.
        scripted: Whether the model was scripted.
        unmetered: Whether the agent used a model that ARE Arena could not see.
        repeat: Counted from 1.
        attempt: Counted from 1. Only an unscored episode is attempted again.
        a2a_apps: The apps that `--a2a` replaced by sub-agents.
        status: The outcome, which says whose fault a failure was.
        stop_reason: What ended the episode.
        passed: Null if the episode is unscored.
        failure: Null, or a `kind` and a `message`. For `failed` the kind is the verifier's or `rubric`, for `budget` it
            is the limit, and otherwise it is the status. In a team, `node` and `cause` say whose mistake it was; see
            docs/blame.md. `injected_fault` is true if noise made the deciding call fail, and `missed_window` if a write
            came too early or too late.
        rules_disagree: Whether the other `--rules` decide differently, up to the turn that failed. Null if unknown.
        used_judge: Whether the verdict needed a judge model.
        scoring: Whether the `oracle` or a `rubric` decided the status.
        rubric_passed: The rubric's verdict, even where the oracle decided. Null if there was no review.
        deterministic: Whether all the apps were simulated.
        matched_share: The share of the oracle's writes that some call matched, counting on past the first failure.
            Extra writes do not lower it and no judge is asked, so it is only a secondary figure.
        trace: The trace's path, relative to the run folder.
    """

    version: Literal[1] = 1
    scenario_id: str
    capability: str
    cluster: str
    arm: str
    agent: str
    model: str
    scripted: bool
    unmetered: bool = False
    repeat: int
    attempt: int = 1
    a2a_apps: list[str] | None
    status: Status
    stop_reason: StopReason
    passed: bool | None
    failure: RowFailure | None
    rules_disagree: bool | None
    used_judge: bool
    scoring: Scoring = "oracle"
    rubric_passed: bool | None = None
    deterministic: bool = True
    matched_share: float | None = None
    trace: str


class TaskDifficulty(BaseModel):
    """What makes the task hard. Null unless its scenario says so, as those of the composed suite do.

    Attributes:
        level: The level of the composed suite. docs/composed.md defines this and the other measures.
        hops: The joins and aggregates in the task's longest chain.
        writes: The expected writes.
        apps: The apps that those writes go to.
        reading_tokens: The size of the records that have to be read.
        parallel_share: The share of that reading that a team could do at the same time.
    """

    level: int | None = None
    hops: int | None = None
    writes: int | None = None
    apps: int | None = None
    reading_tokens: int | None = None
    parallel_share: float | None = None


class Row(TaskDifficulty, Measurements, Outcome):
    """One episode's result. docs/reference/results.md describes each field."""

    model_config = ConfigDict(frozen=True)

    @property
    def episode(self) -> EpisodeKey:
        return self.scenario_id, self.capability, self.arm, self.repeat

    @property
    def paid_usd(self) -> float:
        """What this attempt's agents are known to have really paid. Rows of earlier releases lack `spent_usd`."""
        return (self.cost_usd or 0.0) if self.spent_usd is None else self.spent_usd

    def without_measurements(self) -> "Row":
        """Return a copy in which everything that the episode used is unknown."""
        return self.model_copy(update=dict.fromkeys(Measurements.model_fields))


def row_from(trace: Trace, arm: Arm, cluster: str, judge_usage: Sequence[Usage] = (), attempt: int = 1) -> Row:
    """Summarise a finished trace."""
    usages = [call.usage for call in trace.model_calls if call.error is None]
    row = Row(
        scenario_id=trace.scenario_id,
        capability=trace.capability,
        cluster=cluster,
        arm=arm.name,
        agent=arm.agent,
        model=_model(trace, arm),
        scripted=trace.scripted,
        unmetered=trace.unmetered,
        repeat=trace.repeat,
        attempt=attempt,
        a2a_apps=trace.a2a_apps,
        status=trace.status,
        stop_reason=trace.stop_reason,
        passed=None if trace.status in _UNSCORED else trace.status == "passed",
        failure=failure_of(trace),
        rules_disagree=trace.rules_disagree,
        used_judge=trace.verdict.used_judge if trace.verdict else trace.review is not None,
        scoring=trace.scoring,
        rubric_passed=trace.review.passed if trace.review else None,
        deterministic=trace.deterministic,
        matched_share=trace.matched_share,
        **{name: trace.difficulty.get(name) for name in TaskDifficulty.model_fields},
        trace=_trace_path(trace, attempt),
        model_calls=len(usages),
        tool_calls=len(trace.tool_calls),
        failed_tool_calls=sum(call.error is not None for call in trace.tool_calls),
        input_tokens=sum(usage.input_tokens for usage in usages),
        output_tokens=sum(usage.output_tokens for usage in usages),
        cached_tokens=sum(usage.cached_tokens for usage in usages),
        tokens_estimated=any(usage.estimated for usage in usages),
        cost_usd=None if trace.scripted else total_cost([usage.cost_usd for usage in usages]),
        spent_usd=None if trace.scripted else round(sum(usage.cost_usd or 0.0 for usage in usages), 10),
        judge_cost_usd=total_cost([usage.cost_usd for usage in judge_usage]),
        sim_seconds=round(trace.end_time - trace.start_time, 3),
        wall_seconds=trace.wall_seconds,
        repairs=Counter(name for call in trace.model_calls for name in call.repairs),
        accommodations=sorted({name for call in trace.model_calls for name in call.accommodations}),
        bad_replies=bad_replies(trace),
        coordination_tokens=None if trace.unmetered else coordination_tokens(trace),
        repeated_reads=repeated_reads(trace),
        models=None if trace.unmetered else use_by_model(trace),
        overruled=trace.overruled,
        nodes={name: _node_use(trace, name, node) for name, node in trace.team.nodes.items()} if trace.team else None,
    )
    return row.model_copy(update=dict.fromkeys(_SEEN_BY_THE_GATEWAY)) if trace.unmetered else row


def _model(trace: Trace, arm: Arm) -> str:
    if trace.unmetered and not trace.model_calls:
        return "unknown"
    return trace.team.nodes[trace.team.entry].model if trace.team else arm.model.name


def _trace_path(trace: Trace, attempt: int) -> str:
    variant = f".{trace.capability}" if trace.capability in CONDITIONS else ""
    retry = f".attempt{attempt}" if attempt > 1 else ""
    return f"traces/{file_name(trace.arm)}/{file_name(trace.scenario_id)}{variant}.{trace.repeat}{retry}.json"


def _node_use(trace: Trace, name: str, node: TeamNode) -> NodeUse:
    calls = [call for call in trace.model_calls if call.node == name and call.error is None]
    return NodeUse(
        framework=node.framework,
        model=node.model,
        delegations=sum(each.node == name and each.mode != PANEL_MODE for each in trace.delegations),
        handoffs=sum(handoff.node == name for handoff in trace.handoffs),
        model_calls=len(calls),
        tool_calls=sum(call.node == name for call in trace.tool_calls),
        input_tokens=sum(call.usage.input_tokens for call in calls),
        output_tokens=sum(call.usage.output_tokens for call in calls),
        cost_usd=None if trace.scripted else total_cost([call.usage.cost_usd for call in calls]),
        sim_seconds=round(sum(call.sim_seconds for call in calls), 3),
    )


def failure_of(trace: Trace) -> RowFailure | None:
    """Say why a finished episode did not pass."""
    if trace.status == "passed":
        return None
    if trace.scoring == "rubric" and trace.review:
        return _rubric_failure(trace, trace.review)
    rejection, blame = trace.verdict.failure if trace.verdict else None, trace.blame
    cause = trace.stop_reason if trace.status == "budget" else trace.status
    lost = sorted(trace.lost_calls, key=lambda each: not (each.injected_fault and each.is_deciding))[:1]
    sentences = [
        trace.stop_detail,
        *trace.framework_limits,
        *(each.message for each in lost),
        rejection.message if rejection else None,
        blame.message if blame else None,
        describe_chain(trace),
    ]
    sentences.append(describe_bad_replies(bad_replies(trace)))
    return RowFailure(
        kind=rejection.kind if trace.status == "failed" and rejection else cause,
        message=" ".join(filter(None, sentences)),
        node=blame.node if blame else None,
        cause=blame.cause if blame else None,
        injected_fault=any(each.injected_fault and each.is_deciding for each in lost),
        missed_window=rejection is not None and any(miss.kind == "timing" for miss in rejection.misses),
    )


def _rubric_failure(trace: Trace, review: Review) -> RowFailure:
    step = review.first_failure and review.first_failure.first_wrong_step
    return RowFailure(
        kind=trace.stop_reason if trace.status == "budget" else "rubric",
        message=" ".join(
            filter(
                None,
                [
                    trace.stop_detail,
                    *trace.framework_limits,
                    review.explanation,
                    describe_bad_replies(bad_replies(trace)),
                ],
            )
        ),
        node=trace.tool_calls[step - 1].node if step and trace.team else None,
    )


@dataclass(frozen=True)
class EpisodeResult:
    """A finished attempt, ready to be stored by whichever process has the run's folder.

    Attributes:
        files: Its trace and whatever else belongs to it, by path in the folder.
    """

    row: Row
    files: dict[str, bytes]

    @classmethod
    def of(cls, trace: Trace, row: Row) -> "EpisodeResult":
        return cls(row, {row.trace: trace.to_json()})
