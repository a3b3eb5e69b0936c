"""Writing our traces as Meta ARE's: the full form, which it can load and judge, and the lite form."""

from collections.abc import Mapping
from functools import lru_cache
from typing import Any

from are_arena.meta_format.spelling_out import spelled_out
from are_core.base.json_text import json_text
from are_core.base.user_files import parse_json
from are_core.errors import ToolError
from are_core.scenario.loading import Document, load_scenario
from are_core.scenario.scenario import Scenario
from are_core.trace.trace import MAIN_NODE, Action, ModelCall, ToolCall, Trace

EMPTY_TEXT_TYPE = "Optional[str]"
"""Meta ARE cannot load an empty argument of type `str`."""

_EXCEPTIONS = ("agent_error", "infra_error", "judge_error")


def to_simulation_v1(trace: Trace, document: Document, hf_metadata: Mapping[str, str] | None = None) -> dict[str, Any]:
    """Return the scenario with the episode's log in `completed_events`.

    Args:
        hf_metadata: The `dataset`, `split` and `revision` that the scenario came from. With it, `apps` is left empty.
    """
    scenario, stored = _scenario_and_file(document)
    has_exception = trace.status in _EXCEPTIONS
    definition = stored["metadata"]["definition"] | {
        "duration": scenario.duration,
        "run_number": trace.repeat,
        "config": trace.capability,
        "has_a2a_augmentation": bool(trace.a2a_apps),
        "has_tool_augmentation": bool(trace.settings.get("noise")),
        "has_env_events_augmentation": bool(trace.settings.get("noise")),
        "has_exception": has_exception,
        "exception_type": trace.status if has_exception else None,
        "exception_message": trace.stop_detail if has_exception else None,
        "hf_metadata": dict(hf_metadata) if hf_metadata else None,
    }
    completed = {
        event.sequence: _completed(event, scenario, "USER" if event.kind == "user" else "ENV", event.event_id)
        for event in trace.events
    } | {
        call.sequence: _completed(call, scenario, "AGENT", f"AGENT-{call.tool.replace('__', '.', 1)}-{call.sequence}")
        for call in trace.tool_calls
        if _reached_its_app(call, scenario)
    }
    return stored | {
        "metadata": {
            "definition": definition,
            "simulation": {"agent_id": trace.arm, "model_id": _entry_model(trace)},
            "annotation": {"validation_decision": _decision(trace)},
        },
        "apps": [] if hf_metadata else stored["apps"],
        "completed_events": [completed[sequence] for sequence in sorted(completed)],
        "world_logs": [],
        "augmentation": None,
    }


def to_lite(trace: Trace) -> dict[str, Any]:
    """Return the verdict with each agent's conversation and usage. Each delegation counts as an agent."""
    by_agent: dict[str, list[ModelCall]] = {}
    for call in trace.model_calls:
        if call.error is None:
            task = "" if call.delegation is None else f"_{call.delegation}"
            by_agent.setdefault(f"agent_{call.node}{task}", []).append(call)
    failure = trace.verdict.failure if trace.verdict else None
    rationale = " ".join(filter(None, [trace.stop_detail, failure.message if failure else None]))
    return {
        "scenario_id": trace.scenario_id,
        "model_id": _entry_model(trace),
        "main_agent_type": trace.arm,
        "validation_decision": _decision(trace),
        "validation_rationale": "None" if trace.status == "passed" else rationale,
        "run_duration": trace.wall_seconds,
        "per_agent_interaction_histories": {name: _history(trace, calls) for name, calls in by_agent.items()},
        "per_agent_llm_usage_stats": {name: _usage(calls) for name, calls in by_agent.items()},
    }


@lru_cache(maxsize=2)
def _scenario_and_file(document: Document) -> tuple[Scenario, dict[str, Any]]:
    scenario = load_scenario(document)
    return scenario, spelled_out(parse_json(document.content, document.origin), scenario)


def _decision(trace: Trace) -> str:
    return "Valid" if trace.status == "passed" else "Invalid"


def _entry_model(trace: Trace) -> str | None:
    entry = trace.team.entry if trace.team else MAIN_NODE
    return next((call.model for call in trace.model_calls if call.node == entry), None)


def _reached_its_app(call: ToolCall, scenario: Scenario) -> bool:
    """Meta ARE logs no delegation, no fault that noise injected, and no call refused for its arguments."""
    tool = scenario.tools.get(call.tool)
    if tool is None or call.injected_fault:
        return False
    if call.error is not None:
        try:
            tool.spec.signature.bind(call.arguments, strict=not tool.spec.lenient)
        except ToolError:
            return False
    return True


def _completed(action: Action, scenario: Scenario, event_type: str, event_id: str) -> dict[str, Any]:
    tool = scenario.tools[action.tool]
    return {
        "class_name": "CompletedEvent",
        "event_type": event_type,
        "event_time": action.time,
        "event_id": event_id,
        "dependencies": [],
        "event_relative_time": None,
        "action": {
            "action_id": f"{tool.kind.__name__}.{tool.function}-{action.sequence}",
            "app": tool.app,
            "function": tool.function,
            "operation_type": "WRITE" if event_type == "AGENT" and tool.spec.writes else "READ",
            "args": [_argument(name, value) for name, value in action.arguments.items()],
        },
        "metadata": {
            "return_value": str(action.result) if action.result else None,
            "return_value_type": type(action.result).__name__ if action.result else None,
            "exception": action.error,
            "exception_stack_trace": None,
        },
    }


def _argument(name: str, value: Any) -> dict[str, str | None]:
    if value is None:
        return {"name": name, "value": None, "value_type": None}
    text = json_text(value) if isinstance(value, list | dict) else str(value)
    return {"name": name, "value": text, "value_type": type(value).__name__ if text else EMPTY_TEXT_TYPE}


def _history(trace: Trace, calls: list[ModelCall]) -> list[dict[str, Any]]:
    """The last request and its reply, each message with the time at which it first appeared."""
    indexes: list[int] = []
    times: list[float] = []
    for call in calls:
        indexes = [*call.messages, *([] if call.reply is None else [call.reply])]
        times += [call.time] * (len(call.messages) - len(times))
        times += [call.time + call.sim_seconds] * (len(indexes) - len(times))
    return [
        {"role": message["role"], "content": _text(message), "attachments": None, "timestamp": time}
        for message, time in zip((trace.messages[index] for index in indexes), times, strict=False)
    ]


def _text(message: Mapping[str, Any]) -> str:
    """The lite form has no field for tool calls, so they follow the text."""
    content = message.get("content") or ""
    calls = [f"{call['function']['name']}({call['function']['arguments']})" for call in message.get("tool_calls") or ()]
    return "\n".join(filter(None, [content if isinstance(content, str) else json_text(content), *calls]))


def _usage(calls: list[ModelCall]) -> dict[str, Any]:
    return {
        "total_llm_calls": len(calls),
        "prompt_tokens": [call.usage.input_tokens for call in calls],
        "completion_tokens": [call.usage.output_tokens for call in calls],
        "total_tokens": [call.usage.input_tokens + call.usage.output_tokens for call in calls],
        "reasoning_tokens": [call.usage.reasoning_tokens for call in calls],
        "completion_duration": [call.sim_seconds for call in calls],
    }
