"""An episode in the terminal."""

from collections.abc import Iterator, Mapping
from typing import Any

from rich.console import Group, RenderableType
from rich.table import Table
from rich.text import Text

from are_arena.amounts import money
from are_arena.report.expectations import Expectation, Expectations
from are_arena.report.remarks import episode_remarks, request_remarks
from are_arena.report.requests import requests_behind
from are_arena.store.rows import Row, failure_of
from are_arena.text import plain
from are_core.base.json_text import json_text
from are_core.errors import shorten
from are_core.trace.chain import CARRIED, blame_chain
from are_core.trace.trace import Delegation, ModelCall, Notification, ToolCall, Trace, WorldEvent

_SIGNS = {"matched": ("ok", "blue"), "missed": ("MISSED", "bold red"), "unchecked": ("unchecked", "dim")}
_BRIEF_LENGTH = 160
_REQUESTS = "#N is the model request that asked for the call. `are fork --at-step N` makes it afresh."

_Step = WorldEvent | ToolCall | ModelCall | Notification


class EpisodeText:
    """An episode's steps, its expected actions and its outcome, for rich to print.

    Args:
        oracle: The expected actions, or a sentence on why they cannot be had.
        is_full: Whether to show whole values, model calls and background events.
    """

    def __init__(self, row: Row, trace: Trace, oracle: Expectations | str, *, is_full: bool) -> None:
        self._row, self._trace, self._oracle, self._is_full = row, trace, oracle, is_full
        self._failure = trace.verdict.failure if trace.verdict else None
        numbers = {call.sequence: number for number, call in enumerate(trace.model_calls, start=1)}
        self._request_numbers = numbers | {call: numbers[request] for call, request in requests_behind(trace).items()}

    def __rich__(self) -> Group:
        row = self._row
        model = f"{row.model} (scripted)" if row.scripted else row.model
        heading = plain(f"{row.scenario_id} ({row.capability}, repeat {row.repeat}): {row.arm}", "bold")
        return Group(
            heading,
            plain(f"{model}: {self._use()}", "dim"),
            *self._conditions(),
            "",
            self._steps(),
            *([plain(_REQUESTS, "dim")] if self._trace.model_calls else []),
            "",
            *self._tasks(),
            *self._expected(),
            *self._review(),
            *self._chain(),
            *self._outcome(),
        )

    def _use(self) -> str:
        row, about = self._row, "~" if self._row.tokens_estimated else ""
        amounts = {
            "model calls {:,}": row.model_calls,
            "tool calls {:,}": row.tool_calls,
            f"tokens in {about}{{:,}}": row.input_tokens,
            f"out {about}{{:,}}": row.output_tokens,
            "{:g} simulated s": row.sim_seconds,
        }
        known = [template.format(amount) for template, amount in amounts.items() if amount is not None]
        cost = "cost unknown" if row.cost_usd is None else money(row.cost_usd)
        return ", ".join(known if row.scripted else [*known, cost])

    def _conditions(self) -> Iterator[Text]:
        trace, known = self._trace, []
        if noise := trace.settings.get("noise"):
            known.append(f"noise {noise}, injected faults {sum(call.injected_fault for call in trace.tool_calls)}")
        if trace.matched_share is not None and not self._row.passed:
            known.append(f"{trace.matched_share:.0%} of the expected writes matched")
        yield from (plain(line, "dim") for line in (", ".join(known), *episode_remarks(trace)) if line)

    def _steps(self) -> Table:
        trace, table, is_background = self._trace, _grid("right", "left", "right"), False
        steps: list[_Step] = [*trace.events, *trace.tool_calls, *trace.model_calls, *trace.notifications]
        for step in sorted(steps, key=lambda step: step.sequence):
            is_noise = isinstance(step, WorldEvent) and step.kind == "noise"
            is_background = is_noise or (is_background and isinstance(step, Notification) and step.kind == "app")
            if (self._is_full or not is_background) and (lines := list(self._lines(step))):
                number = self._request_numbers.get(step.sequence)
                actor, request = self._actor(step), f"#{number}" if number else ""
                table.add_row(plain(self._time(step.time), "dim"), plain(actor), plain(request, "dim"), Group(*lines))
        return table

    def _actor(self, step: _Step) -> str:
        if isinstance(step, WorldEvent):
            return {"user": "user", "noise": "background"}.get(step.kind, "world")
        if isinstance(step, Notification) or step.delegation is None:
            return step.node
        task = self._trace.delegations[step.delegation]
        return _worker(task) if task.copy_number else step.node

    def _lines(self, step: _Step) -> Iterator[Text]:
        if isinstance(step, Notification):
            if step.kind != "user":
                yield plain(f"notified: {self._value(step.text)}", "dim")
            return
        if isinstance(step, ModelCall):
            if self._is_full and step.reply is not None:
                usage, reply = step.usage, self._value(self._trace.messages[step.reply])
                yield plain(f"model ({usage.input_tokens:,} in, {usage.output_tokens:,} out): {reply}", "dim")
                yield from (self._aside(remark) for _label, remark in request_remarks(self._trace, step))
        elif isinstance(step, WorldEvent) and step.kind == "user" and "content" in step.arguments:
            yield plain(str(step.arguments["content"]), "bold")
        else:
            yield from self._action_lines(step)
        for task in (each for each in self._trace.delegations if each.call == step.sequence and not each.copy_number):
            yield plain(f"  gives task {task.id} to {task.node}")
        for handoff in (each for each in self._trace.handoffs if (each.tool_call or each.call) == step.sequence):
            yield plain(f"  hands over to {handoff.node}")
        if isinstance(step, ToolCall) and step.injected_fault:
            yield plain(f"  injected fault: {step.error}", "yellow")
        elif step.error:
            yield plain(f"  error: {step.error}", "red")

    def _action_lines(self, step: WorldEvent | ToolCall) -> Iterator[Text]:
        is_write = isinstance(step, ToolCall) and step.write
        line = plain(self._call(step.tool, step.arguments), "blue" if is_write else "")
        if self._failure and self._failure.closest_call == step.sequence:
            line.append("  <- fails here", "bold red")
        elif any(lost.call == step.sequence for lost in self._trace.lost_calls):
            line.append("  <- lost here", "bold red")
        yield line
        if isinstance(step, ToolCall):
            if step.result is not None:
                yield self._aside(f"-> {self._value(step.result)}")
            for change in step.changes:
                values = {"added": [change.after], "removed": [change.before]}.get(change.kind)
                shown = " -> ".join(map(self._value, values or [change.before, change.after]))
                yield self._aside(f"{change.kind} {'/'.join(map(str, change.path))}: {shown}")

    def _tasks(self) -> Iterator[RenderableType]:
        table = _grid("right", "right", "left")
        for task in self._trace.delegations:
            began = "queued" if task.start_time is None else self._time(task.start_time)
            ended = "" if task.end_time is None else f" at {self._time(task.end_time)}"
            answer = "" if task.answer is None else f": {self._value(task.answer)}"
            outcome = {True: "approved", False: "refused", None: task.outcome}[task.approved]
            lines = Group(plain(self._value(task.task)), plain(f"  {outcome}{ended}{answer}", "dim"))
            table.add_row(
                plain(str(task.id), "bold"), plain(began, "dim"), plain(f"{task.caller} -> {_worker(task)}"), lines
            )
        if table.rows:
            yield plain("Tasks", "bold") + plain(", by the number that `are fork --at-delegation` takes", "dim")
            yield from (table, "")

    def _expected(self) -> Iterator[RenderableType]:
        if isinstance(self._oracle, str):
            if self._oracle:
                yield from (plain(f"The expected actions cannot be shown: {self._oracle}", "yellow"), "")
            return
        table = _grid("left")
        for action in self._oracle.actions:
            if action.kind == "oracle":
                sign = _SIGNS.get(action.state, ("not reached", "dim"))
                table.add_row(plain(*sign), Group(*self._expectation_lines(action)))
        for call in self._trace.tool_calls:
            if call.sequence in self._oracle.surplus:
                table.add_row(plain("EXTRA", "bold red"), plain(self._call(call.tool, call.arguments)))
        yield from (plain("Expected actions", "bold"), table, "")

    def _expectation_lines(self, action: Expectation) -> Iterator[Text]:
        yield plain(self._call(action.tool, {each.name: each.expected for each in action.arguments}))
        for each in action.arguments:
            if each.agrees is False:
                yield plain(f"  {each.name} expected: {json_text(each.expected)}", "red")
                yield plain(f"  {each.name} actual:   {json_text(each.actual)}", "red")
        for lost in (each for each in self._trace.lost_calls if each.expected_event == action.id):
            yield plain(f"  {lost.message}", "yellow" if lost.injected_fault else "red")
        if number := self._request_numbers.get(-1 if action.last_chance is None else action.last_chance):
            request = self._trace.model_calls[number - 1]
            yield plain(f"  last chance: request #{number}, by {request.node} at {self._time(request.time)}", "dim")

    def _review(self) -> Iterator[RenderableType]:
        review = self._trace.review
        if review is None:
            return
        table = _grid("left")
        for each in review.decisions:
            where = f" First wrong at tool call {each.first_wrong_step}." if each.first_wrong_step else ""
            sign = plain("met", "blue") if each.passed else plain("NOT MET", "bold red")
            table.add_row(sign, Group(plain(each.criterion), plain(f"  {each.reason}{where}", "dim")))
        aside = "" if self._trace.scoring == "rubric" else ", which is no part of the status"
        yield from (plain(f"Rubric review by {review.model}{aside}", "bold"), table)
        yield from (plain(sentence, "dim") for sentence in review.left_out)
        yield ""

    def _chain(self) -> Iterator[RenderableType]:
        table = _grid("right")
        for link in blame_chain(self._trace):
            number = self._request_numbers.get(link.sequence)
            title = plain(link.title + CARRIED[link.carries]) + plain(f"  #{number}" if number else "", "dim")
            table.add_row(plain(self._time(link.time), "dim"), Group(title, self._aside(link.text)))
        if table.rows:
            yield from (plain("How it came about", "bold"), table, "")

    def _outcome(self) -> Iterator[Text]:
        row = self._row
        failure = failure_of(self._trace) if self._failure or self._trace.lost_calls else row.failure
        if self._is_full:
            for answer in self._trace.judge_answers:
                yield plain(f"Judge, {answer.checker}: {answer.reply}", "dim")
        for line in (self._trace.traceback or "").splitlines():
            yield plain(line, "dim")
        style = "bold blue" if row.passed else "bold yellow" if row.passed is None else "bold red"
        ending = row.status if row.stop_reason == row.status else f"{row.status} ({row.stop_reason})"
        yield plain(ending, style) + plain(f": {failure.message}" if failure else "")

    def _time(self, time: float) -> str:
        return f"{time - self._trace.start_time:.1f} s"

    def _aside(self, text: str) -> Text:
        """Keep a result or a change to one line, unless all is asked for."""
        line = plain(f"  {text}", "dim")
        if not self._is_full:
            line.no_wrap, line.overflow = True, "ellipsis"
        return line

    def _call(self, tool: str, arguments: Mapping[str, Any]) -> str:
        given = (f"{name}={self._value(value)}" for name, value in arguments.items() if value not in (None, "", []))
        return f"{tool}({', '.join(given)})"

    def _value(self, value: Any) -> str:
        return json_text(value) if self._is_full else shorten(json_text(value), _BRIEF_LENGTH)


def _worker(task: Delegation) -> str:
    return f"{task.node} copy {task.copy_number}" if task.copy_number else task.node


def _grid(*narrow_columns: Any) -> Table:
    table = Table.grid(padding=(0, 2, 0, 0))
    for justify in narrow_columns:
        table.add_column(justify=justify, no_wrap=True)
    table.add_column(overflow="fold")
    return table
