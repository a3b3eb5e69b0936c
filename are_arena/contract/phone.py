"""The small phone on which the contract's cases play, and the calls that their scripts make."""

from typing import Any

from are_core.scenario.loading import load_scenario
from are_core.scenario.scenario import Scenario
from are_core.scripted.script import Entry
from scenarios.authoring.builder import ScenarioBuilder

SAVE = "RentAFlat__save_apartment"
SAY = "AgentUserInterface__send_message_to_user"
TASK = "Please see to it."

_FLAT = {"location": "Harbour", "zip_code": "100", "price": 900, "property_type": "Condo", "square_footage": 500}
WORLD: dict[str, dict[str, Any]] = {
    "Contacts": {
        "contacts": {"ines": {"first_name": "Ines", "last_name": "Valcourt", "is_user": True, "address": "Alder Road"}}
    },
    "Chats": {
        "mode": "NAME",
        "current_user_id": "ines",
        "name_to_id": {"Ines": "ines", "Tom": "tom"},
        "id_to_name": {"ines": "Ines", "tom": "Tom"},
        "conversations": {"with-tom": {"participant_ids": ["ines", "tom"], "title": "Tom", "messages": []}},
    },
    "RentAFlat": {
        "apartments": {
            name: {"name": name, "bedrooms": 1, "bathrooms": 1, **_FLAT} for name in ("loft", "attic", "barn")
        }
    },
    "Shopping": {"products": {"teapot": {"name": "Teapot", "product_id": "teapot", "variants": {}}}},
}


def one_save() -> Scenario:
    """The loft is to be saved."""
    return load_scenario(_first_turn().to_document())


def two_turns() -> Scenario:
    """The loft is to be saved, and 40 seconds after the answer the user asks for the barn."""
    story = _first_turn()
    story.user("Now the barn.", delay=40)
    story.expect(SAVE, {"apartment_id": "barn"})
    story.reply("Both saved.")
    return load_scenario(story.to_document())


def after_a_chat(arrives_after: float, save_after: float = 1) -> Scenario:
    """The attic is to be saved once a chat message has arrived."""
    story = _opening()
    message = {"conversation_id": "with-tom", "sender_id": "tom", "content": "Take the attic."}
    story.event("Chats__create_and_add_message", message, delay=arrives_after)
    story.expect(SAVE, {"apartment_id": "attic"}, delay=save_after)
    story.reply("Done.")
    return load_scenario(story.to_document())


def call(tool: str, /, **arguments: Any) -> Entry:
    return Entry(tool=tool, args=arguments)


def save(flat: object) -> Entry:
    return call(SAVE, apartment_id=flat)


def say(content: str) -> Entry:
    return call(SAY, content=content)


def answer(text: str) -> Entry:
    return Entry(text=text)


def wait(seconds: object) -> Entry:
    return call("SystemApp__wait_for_notification", timeout=seconds)


def _opening() -> ScenarioBuilder:
    story = ScenarioBuilder("contract", world=WORLD, start_time="2030-03-17 18:00:00")
    story.user(TASK)
    return story


def _first_turn() -> ScenarioBuilder:
    story = _opening()
    story.expect(SAVE, {"apartment_id": "loft"})
    story.reply("Saved.")
    return story
