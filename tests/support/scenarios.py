"""Small `are_simulation_v1` documents, written in a line or two."""

import json

from are_core.scenario.loading import Document, load_scenario

START = 1_900_000_800.0  # Sunday 2030-03-17 18:00:00
SAY = "AgentUserInterface__send_message_to_user"
WAIT = "SystemApp__wait_for_notification"


def _flat(name):
    return {
        **{"name": name, "location": "Harbour", "zip_code": "100", "price": 900},
        **{"bedrooms": 1, "bathrooms": 1, "property_type": "Condo", "square_footage": 500},
    }


def _messaging(mode, ids):
    names = dict(zip(["Ines Valcourt", "Tom Reed", "Ada Okafor"], ids, strict=True))
    greeting = {"sender_id": ids[1], "message_id": "m1", "timestamp": START - 60, "content": "a" * 40 + "!"}
    return {
        "conversations": {"with-tom": {"participant_ids": ids[:2], "title": "Tom Reed", "messages": [greeting]}},
        "mode": mode,
        "name_to_id": names,
        "id_to_name": {user_id: name for name, user_id in names.items()},
        "current_user_id": ids[0],
    }


def apps():
    ines = {"first_name": "Ines", "last_name": "Valcourt", "is_user": True, "address": "14 Alder Road"}
    teapot = {"name": "Teapot", "product_id": "teapot", "variants": {"blue": {"price": 20, "item_id": "blue"}}}
    documents = {"name": "Documents", "type": "directory", "children": [{"name": "plan.txt", "type": "file"}]}
    states = [
        ("AgentUserInterface", None, None),
        ("Contacts", None, {"contacts": {"ines": ines, "tom": {"first_name": "Tom", "last_name": "Reed"}}}),
        ("InternalContacts", None, None),
        ("Calendar", None, None),
        ("Emails", "EmailClientV2", {"user_email": "ines@example.com", "folders": {}}),
        ("Messages", "MessagingAppV2", _messaging("PHONE_NUMBER", ["+100", "+101", "+102"])),
        ("Chats", "MessagingAppV2", _messaging("NAME", ["ines", "tom", "ada"])),
        ("Cabs", "CabApp", None),
        ("City", "CityApp", {"crime_data": {"100": {"violent_crime": 1, "property_crime": 2}}, "api_call_limit": 2}),
        ("RentAFlat", None, {"apartments": {name: _flat(name) for name in ("loft", "attic", "barn")}}),
        ("Shopping", None, {"products": {"teapot": teapot}}),
        ("Files", None, {"files": {"name": "root", "type": "directory", "children": [documents]}}),
    ]
    return [{"name": name, "class_name": class_name, "app_state": state} for name, class_name, state in states]


def event(event_type, event_id, tool, after, delay, arguments):
    app, function = tool.split("__")
    args = [
        {
            "name": name,
            "value": json.dumps(value) if isinstance(value, list | dict) else str(value),
            "value_type": type(value).__name__,
        }
        for name, value in arguments.items()
    ]
    return {
        "event_type": event_type,
        "event_id": event_id,
        "dependencies": [after] if isinstance(after, str) else list(after),
        "event_relative_time": delay,
        "event_time": None,
        "action": {"app": app, "function": function, "args": args},
    }


def ask(event_id="ask", after=(), delay=0, content="Please see to it."):
    return event("USER", event_id, "AgentUserInterface__send_message_to_agent", after, delay, {"content": content})


def expect(event_id, tool, after="ask", delay=1, /, **arguments):
    return event("AGENT", event_id, tool, after, delay, arguments)


def happen(event_id, tool, after="ask", delay=1, /, **arguments):
    return event("ENV", event_id, tool, after, delay, arguments)


def expect_save(event_id, flat, after="ask", delay=1):
    return expect(event_id, "RentAFlat__save_apartment", after, delay, apartment_id=flat)


def tom_writes(event_id="tom", after="ask", delay=30):
    tool = "Chats__create_and_add_message"
    return happen(event_id, tool, after, delay, conversation_id="with-tom", sender_id="tom", content="Take the attic.")


def document(*events, **definition):
    definition = {"scenario_id": "sample", "start_time": START, "tags": ["Execution"]} | definition
    return {
        "version": "are_simulation_v1",
        "metadata": {"definition": definition},
        "apps": apps(),
        "events": list(events),
    }


def load(stored):
    return load_scenario(Document("sample.json", json.dumps(stored).encode()))


def scenario(*events, **definition):
    """A scenario that opens with the user's message `ask`."""
    return load(document(ask(), *events, **definition))


def write_json(path, *values):
    path.write_text("\n".join(map(json.dumps, values)), encoding="utf-8")
    return path


def call(tool, /, **args):
    return {"tool": tool, "args": args}


def save(flat):
    return call("RentAFlat__save_apartment", apartment_id=flat)


def say(content):
    return call(SAY, content=content)


def wait(seconds):
    return call(WAIT, timeout=seconds)
