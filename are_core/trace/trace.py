"""The record of one episode, and the file that stores it.

Times are simulated Unix seconds. Only fields whose names start with `wall_` come from the real clock. `sequence`
numbers everything that happened in one order.
"""

from operator import not_
from pathlib import Path
from typing import Any, Literal

from pydantic import BaseModel, Field, ValidationError

from are_core.base.json_text import dump_json
from are_core.base.user_files import parse_json
from are_core.errors import InputError, describe_invalid
from are_core.trace.blame import Blame
from are_core.trace.review import Review
from are_core.trace.verdict import LostCall, Verdict

MAIN_NODE = "main"
FRAMEWORK_MODE = "framework"
"""The mode of a delegation that a framework made by its own means."""
REVIEW_MODE = "review"
"""The mode of a delegation that asks whether a write may be made."""
PANEL_MODE = "panel"
"""The mode of a delegation that is one copy's part, for one round, in the task of a panel."""

NotificationKind = Literal["user", "app", "timeout", "answer"]
SharedContext = Literal["task", "request", "history"]
Scoring = Literal["oracle", "rubric"]
Status = Literal["passed", "failed", "budget", "agent_error", "infra_error", "judge_error"]
StopReason = Literal[
    "last_turn_closed",
    "gate_failed",
    "duration",
    "script_ended",
    "model_call_limit",
    "tool_call_limit",
    "token_limit",
    "cost_limit",
    "context_overflow",
    "wall_limit",
    "agent_error",
    "infra_error",
    "judge_error",
]


class Change(BaseModel):
    """One difference in an app's data. `path` starts with the app's name, and long or deep values are cut."""

    kind: Literal["added", "removed", "changed"]
    path: list[str | int]
    before: Any = None
    after: Any = None


class Action(BaseModel):
    """A use of a tool. Once the arguments have passed validation, they include the defaults."""

    sequence: int
    time: float
    tool: str
    arguments: dict[str, Any]
    result: Any = None
    error: str | None = None


class WorldEvent(Action):
    """One of the scenario's events, as it happened."""

    event_id: str
    kind: Literal["user", "env", "oracle", "noise"]


class ToolCall(Action):
    """A call by an agent, refused ones included.

    Attributes:
        called_as: The name that the agent used, if noise had renamed the tool.
        injected_fault: Whether its error came from noise.
        changes: What a write changed in the apps; the first 100.
        images: Its screenshot, or the images in its result, as keys of `Trace.images`.
    """

    node: str = MAIN_NODE
    delegation: int | None = None
    write: bool = False
    called_as: str | None = None
    injected_fault: bool = False
    changes: list[Change] = Field(default_factory=list)
    images: list[str] = Field(default_factory=list)


class Image(BaseModel):
    """A picture from a real app, in base64."""

    media_type: Literal["image/png", "image/jpeg"]
    data: str


class Notification(BaseModel):
    """A message for an agent, stamped with when it was produced."""

    sequence: int
    time: float
    node: str = MAIN_NODE
    kind: NotificationKind
    text: str


class Usage(BaseModel):
    """What a model call consumed. Cached tokens are part of the input, and reasoning tokens part of the output."""

    input_tokens: int = 0
    output_tokens: int = 0
    cached_tokens: int = 0
    cache_write_tokens: int = 0
    reasoning_tokens: int = 0
    estimated: bool = False
    cost_usd: float | None = None


class ModelCall(BaseModel):
    """A request and its reply. `messages` and `reply` index `Trace.messages`; `toolset` indexes `Trace.toolsets`.

    Attributes:
        raw_reply: The reply as the server sent it, if `repairs` changed it.
        accommodations: How the request was changed on its way, because the server had refused one like it.
    """

    sequence: int
    time: float
    node: str = MAIN_NODE
    delegation: int | None = None
    model: str
    messages: list[int]
    toolset: int | None
    options: dict[str, Any]
    reply: int | None = None
    finish_reason: str | None = None
    served_model: str | None = None
    usage: Usage = Field(default_factory=Usage)
    sim_seconds: float = 0.0
    error: str | None = None
    raw_reply: dict[str, Any] | None = Field(default=None, exclude_if=not_)
    repairs: list[str] = Field(default_factory=list, exclude_if=not_)
    accommodations: list[str] = Field(default_factory=list, exclude_if=not_)


class Delegation(BaseModel):
    """A task that one agent gave another. Calls made for it carry its `id`.

    Attributes:
        parent: The delegation that the caller was working on; None for the entry.
        call: The `sequence` of the tool call that asked for it; in `FRAMEWORK_MODE`, of the model call.
        mode: The kind of edge that it went along, `PANEL_MODE` or `FRAMEWORK_MODE`.
        start_time: When work on it began, which is later if it had to queue.
        outcome: `capped` if the node's limit of model calls ended it, `unfinished` if the episode did.
        context: What the node was shown besides the task.
        approved: Of a review that has ended, whether it let the write happen.
        copy_number, round: In `PANEL_MODE`, the copy, from 1, and the round of debate, 0 for its first answer.
    """

    id: int
    parent: int | None
    call: int
    caller: str
    node: str
    depth: int
    mode: str
    task: str
    start_time: float | None = None
    end_time: float | None = None
    outcome: Literal["answered", "capped", "unfinished"] = "unfinished"
    answer: str | None = None
    context: SharedContext = Field(default="task", exclude_if=lambda context: context == "task")
    approved: bool | None = Field(default=None, exclude_if=lambda approved: approved is None)
    copy_number: int | None = Field(default=None, exclude_if=lambda number: number is None)
    round: int | None = Field(default=None, exclude_if=lambda number: number is None)


class Handoff(BaseModel):
    """One member of a team going on where another left off, with no answer owed.

    Attributes:
        call: The `sequence` of the caller's last model call; of its tool call if it has no model of ours.
        tool_call: The `sequence` of the call that handed over along an edge, whose `task` is the caller's note.
            None in a framework's own team.
        context: What that edge showed the node besides the note.
    """

    call: int
    time: float
    caller: str
    node: str
    tool_call: int | None = Field(default=None, exclude_if=lambda sequence: sequence is None)
    context: SharedContext | None = Field(default=None, exclude_if=not_)


class TeamNode(BaseModel):
    """A node as it played: the model that it really called, and the app tools that it had in this scenario."""

    framework: str
    model: str
    api_base: str | None
    tools: list[str]


class TeamRecord(BaseModel):
    """The team that played an episode.

    Attributes:
        topology: The graph with all its settings, in the form of a topology file. For a team from a user's factory,
            only the entry and the edges that were used.
    """

    entry: str
    nodes: dict[str, TeamNode]
    topology: dict[str, Any]


class JudgeAnswer(BaseModel):
    """One question to the judge model and its whole reply. The last two fields are a review's."""

    key: str
    checker: str
    model: str
    evidence: str
    reply: str
    usage: Usage
    screenshots: int = 0
    left_out: list[str] = Field(default_factory=list)


class Trace(BaseModel):
    """Everything that happened in an episode, and how it was judged.

    Attributes:
        unmetered: Whether an agent used a model that the gateway did not see.
        prompt_version: Of the texts that agents were told; None if the episode was not played here.
        briefed: False if an agent opted out of the briefing.
        deterministic: False if the scenario has real apps.
        scoring: Whether `status` follows from the oracle's `verdict` or from the rubric's `review`.
        lost_calls: The failed calls that the verdict's failure goes back to.
        matched_share: The share of the oracle's writes that were matched.
        difficulty: What makes a generated task hard, as its scenario states it.
        asked_models: The mapped names that agents asked for, each with the model that answered.
        protocols: The wire protocols in which agents called the model, if they did so over HTTP.
        overruled: The settings that agents asked for and did not get. A name that is not mapped is `model=NAME`.
        images: By a digest of each. Those that came after the episode's limit on their size are missing.
    """

    format: Literal["are-arena-trace"] = "are-arena-trace"
    version: Literal[1] = 1
    scenario_id: str
    scenario_digest: str
    capability: str
    arm: str
    repeat: int
    seed: int
    scripted: bool = False
    unmetered: bool = False
    prompt_version: int | None = 1
    briefed: bool = True
    deterministic: bool = True
    scoring: Scoring = "oracle"
    settings: dict[str, Any] = Field(default_factory=dict)
    team: TeamRecord | None = None
    a2a_apps: list[str] | None = None
    start_time: float
    end_time: float
    status: Status | None = None
    stop_reason: StopReason | None = None
    stop_detail: str | None = None
    traceback: str | None = None
    verdict: Verdict | None = None
    lost_calls: list[LostCall] = Field(default_factory=list, exclude_if=not_)
    review: Review | None = None
    blame: Blame | None = None
    rules_disagree: bool | None = None
    matched_share: float | None = None
    difficulty: dict[str, int | float] = Field(default_factory=dict, exclude_if=not_)
    wall_seconds: float = 0.0
    events: list[WorldEvent] = Field(default_factory=list)
    tool_calls: list[ToolCall] = Field(default_factory=list)
    notifications: list[Notification] = Field(default_factory=list)
    model_calls: list[ModelCall] = Field(default_factory=list)
    delegations: list[Delegation] = Field(default_factory=list)
    handoffs: list[Handoff] = Field(default_factory=list, exclude_if=lambda handoffs: not handoffs)
    asked_models: dict[str, str] = Field(default_factory=dict, exclude_if=not_)
    protocols: list[str] = Field(default_factory=list, exclude_if=not_)
    overruled: list[str] = Field(default_factory=list, exclude_if=not_)
    framework_limits: list[str] = Field(default_factory=list, exclude_if=lambda limits: not limits)
    judge_answers: list[JudgeAnswer] = Field(default_factory=list)
    images: dict[str, Image] = Field(default_factory=dict)
    messages: list[dict[str, Any]] = Field(default_factory=list)
    toolsets: list[list[dict[str, Any]]] = Field(default_factory=list)

    def request(self, call: ModelCall) -> list[dict[str, Any]]:
        """Return the messages that a model call sent."""
        return [self.messages[index] for index in call.messages]

    def reply(self, call: ModelCall) -> dict[str, Any]:
        """Return the message that answered a model call; empty if the trace has none."""
        return self.messages[call.reply] if call.reply is not None and call.reply < len(self.messages) else {}

    def to_json(self) -> bytes:
        """Serialise it as a trace file holds it."""
        # These two are plain JSON already, and by far the largest.
        bulk = {"messages": self.messages, "toolsets": self.toolsets}
        return dump_json(self.model_dump(exclude=set(bulk)) | bulk)


def read_trace(path: str | Path) -> Trace:
    """Read a trace file from a run folder."""
    try:
        return Trace.model_validate(parse_json(Path(path).read_bytes(), str(path)))
    except OSError as error:
        raise InputError(f"{path}: cannot be read: {error.strerror}.") from None
    except ValidationError as error:
        raise InputError(f"{path}: not a trace that this release reads: {describe_invalid(error)}.") from None
