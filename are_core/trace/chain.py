"""The steps behind a team's blame, with their times and texts."""

from dataclasses import dataclass

from are_core.base.json_text import json_text
from are_core.trace.blame import Carried, CitedStep
from are_core.trace.trace import Delegation, ModelCall, Notification, ToolCall, Trace

CARRIED = {"right": " (right value)", "wrong": " (wrong value)", "both": " (both values)", None: ""}


@dataclass(frozen=True)
class Link:
    """One step of the chain behind a blame. The fields before `title` are those of `CitedStep`.

    Attributes:
        title: Which step it is, in words.
        is_cited: False if the blame does not rest on it, and it only completes a task with its answer.
    """

    kind: str
    node: str
    sequence: int
    delegation: int | None
    carries: Carried | None
    title: str
    time: float
    text: str
    is_cited: bool


def blame_chain(trace: Trace) -> list[Link]:
    """Return the steps that the blame cites, in order, with the text and the answer of each task among them."""
    cited = trace.blame.steps if trace.blame else []
    known = {(step.kind, step.delegation) for step in cited}
    tasks = (task for task in trace.delegations if any(step.delegation == task.id for step in cited))
    added = [step for task in tasks for step in _ends(trace, task) if (step.kind, step.delegation) not in known]
    steps: dict[int, ToolCall | ModelCall | Notification] = {
        each.sequence: each for kind in (trace.tool_calls, trace.model_calls, trace.notifications) for each in kind
    }
    links = [_link(trace, each, steps.get(each.sequence), is_cited=each in cited) for each in (*cited, *added)]
    return sorted(links, key=lambda link: (link.sequence, link.kind == "answer"))


def describe_chain(trace: Trace) -> str:
    """Name the steps that the blame cites in one sentence; empty if there are none."""
    cited = (link for link in blame_chain(trace) if link.is_cited)
    names = [f"{link.title} at {round(link.time - trace.start_time, 2):g} s{CARRIED[link.carries]}" for link in cited]
    return f"See {'; '.join(names)}." if names else ""


def _ends(trace: Trace, task: Delegation) -> list[CitedStep]:
    given = CitedStep(kind="task", node=task.caller, sequence=task.call, delegation=task.id)
    if task.answer is None:
        return [given]
    work = (
        each.sequence for kind in (trace.tool_calls, trace.model_calls) for each in kind if each.delegation == task.id
    )
    return [given, CitedStep(kind="answer", node=task.node, sequence=max(work, default=task.call), delegation=task.id)]


def _link(trace: Trace, cited: CitedStep, step: ToolCall | ModelCall | Notification | None, *, is_cited: bool) -> Link:
    title, text = f"{cited.node}'s {cited.kind.replace('_', ' ')}", ""
    time = step.time if step else trace.end_time
    if isinstance(step, ModelCall):
        time += step.sim_seconds
        text = str(trace.reply(step).get("content") or "")
    elif isinstance(step, Notification):
        title = "the user's request" if cited.kind == "request" else f"a notification to {cited.node}"
        text = step.text
    elif step:
        is_result = cited.kind == "tool_result" and step.error is None
        title = f"{cited.node}'s {'result from' if is_result else 'call of'} {step.tool}"
        text = json_text(step.result if is_result else step.arguments)
        if cited.kind in ("task", "message") and len(step.arguments) == 1:
            # A note, left on the board or given with a handoff.
            title, text = f"{cited.node}'s note in {step.tool}", str(*step.arguments.values())
    if cited.kind in ("task", "answer") and cited.delegation is not None:
        task = trace.delegations[cited.delegation]
        title, text = f"task {task.id} from {task.caller} to {task.node}", task.task
        if cited.kind == "answer":
            title, text = f"{task.node}'s answer to task {task.id}", task.answer or ""
            time = task.end_time or trace.end_time
    return Link(**cited.model_dump(), title=title, time=time, text=text, is_cited=is_cited)
