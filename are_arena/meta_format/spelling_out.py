"""Writing out what a scenario file may leave to our defaults, because Meta ARE has none."""

from typing import Any

from are_core.apps.emails import EmailClientV2
from are_core.apps.files import SandboxLocalFileSystem
from are_core.apps.messaging import MessagingAppV2
from are_core.scenario.scenario import InstalledApp, Scenario

# Meta ARE requires these, and they have no effect here.
_UNUSED_KEYS: dict[type, dict[str, Any]] = {
    EmailClientV2: {"view_limit": 5},
    MessagingAppV2: {"messages_view_limit": 10, "conversation_view_limit": 5, "current_user_name": None},
}


def spelled_out(stored: dict[str, Any], scenario: Scenario) -> dict[str, Any]:
    """Return a parsed scenario file with every key that Meta ARE needs. What it has already is kept."""
    classes = {app["name"]: app.get("class_name") for app in stored.get("apps", ())}
    apps = [
        {"name": name, "class_name": classes.get(name) or app.kind.__name__, "app_state": _state(app)}
        for name, app in scenario.apps.items()
    ]
    definition = stored["metadata"]["definition"] | {"start_time": scenario.start_time}
    events = [_event(event) for event in stored.get("events", ())]
    return stored | {"metadata": {"definition": definition}, "apps": apps, "events": events}


def _state(app: InstalledApp) -> Any:
    defaults = _UNUSED_KEYS.get(app.kind, {}) | app.kind.State.model_validate(app.stored_state).model_dump(mode="json")
    if app.kind is EmailClientV2:
        for name, folder in defaults["folders"].items():
            folder["folder_name"] = name
    state = _filled(app.stored_state, defaults)
    return state | {"files": _with_children(state["files"])} if app.kind is SandboxLocalFileSystem else state


def _with_children(node: dict[str, Any]) -> dict[str, Any]:
    return node | {"children": [_with_children(child) for child in node["children"] or ()]}


def _filled(stored: Any, defaults: Any) -> Any:
    if isinstance(stored, dict) and isinstance(defaults, dict):
        return defaults | {key: _filled(value, defaults.get(key)) for key, value in stored.items()}
    if isinstance(stored, list) and isinstance(defaults, list) and len(stored) == len(defaults):
        return list(map(_filled, stored, defaults))
    return stored


def _event(stored: dict[str, Any]) -> dict[str, Any]:
    event_type = stored["event_type"].strip().upper()
    defaults = {
        "class_name": "OracleEvent" if event_type == "AGENT" else "Event",
        "event_relative_time": None,
        "event_time": None,
    }
    action = {"action_id": "", "operation_type": None} | stored["action"]
    dependencies = stored.get("dependencies") or []
    return defaults | stored | {"event_type": event_type, "dependencies": dependencies, "action": action}
