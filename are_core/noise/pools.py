"""Turning the records of a pool into the calls that would bring them into an app."""

from collections.abc import Iterator, Mapping
from dataclasses import asdict, dataclass
from typing import Any

from are_core.apps.apartments import Listings
from are_core.apps.emails import Mailbox
from are_core.apps.messaging import Conversations
from are_core.apps.shopping import Shop
from are_core.scenario.scenario import InstalledApp

_MESSAGES_PER_CONVERSATION = 4
_VARIANTS_PER_PRODUCT = 2
_EMAIL_KEYS = ("sender", "recipients", "subject", "content")
_NOT_APARTMENT_ARGUMENTS = ("apartment_id", "saved", "bedrooms", "bathrooms")


@dataclass(frozen=True)
class ResultOf:
    """An argument that stands for what an earlier call of the same story returned."""

    position: int


Story = list[tuple[str, dict[str, Any]]]
"""Calls that belong in order, such as a product and then its variants. Each is a function and its arguments."""


@dataclass(frozen=True)
class Pool:
    """What can happen in the background in one app."""

    app: InstalledApp
    stories: list[Story]


def read_pool(app: InstalledApp, stored_state: Mapping[str, Any]) -> Pool:
    """Read a pool, which has the form of its app's state. Raises `ValidationError`."""
    match state := app.kind.State.model_validate({**app.kind.blank, **stored_state}):
        case Conversations():
            stories = _messages(state, app)
        case Mailbox():
            stories = _emails(state)
        case Shop():
            stories = _products(state, app)
        case Listings():
            stories = _apartments(state)
        case _:
            stories = iter(())
    return Pool(app, [story for story in stories if story])


def _messages(pool: Conversations, app: InstalledApp) -> Iterator[Story]:
    for key, conversation in pool.conversations.items():
        members = app.stored_state["conversations"].get(key, {}).get("participant_ids", ())
        yield [
            ("create_and_add_message", {"conversation_id": key, "sender_id": each.sender_id, "content": each.content})
            for each in conversation.messages[:_MESSAGES_PER_CONVERSATION]
            if each.sender_id in members
        ]


def _emails(pool: Mailbox) -> Iterator[Story]:
    for email in pool.folders["INBOX"].emails:
        yield [("create_and_add_email", {key: value for key, value in asdict(email).items() if key in _EMAIL_KEYS})]


def _products(pool: Shop, app: InstalledApp) -> Iterator[Story]:
    # A second product of the same name would hide the first from every search, and the task may need it.
    on_sale = {product["name"] for product in app.stored_state["products"].values()}
    for product in (each for each in pool.products.values() if each.name not in on_sale):
        story: Story = [("add_product", {"name": product.name})]
        for item_id, variant in list(product.variants.items())[:_VARIANTS_PER_PRODUCT]:
            story.append(
                ("add_item_to_product", {"product_id": ResultOf(0), **variant.model_dump(exclude={"item_id"})})
            )
            if codes := pool.discount_codes.get(item_id):
                story.append(("add_discount_code", {"item_id": ResultOf(len(story) - 1), "discount_code": codes}))
        yield story


def _apartments(pool: Listings) -> Iterator[Story]:
    for apartment in pool.apartments.values():
        arguments = {key: value for key, value in asdict(apartment).items() if key not in _NOT_APARTMENT_ARGUMENTS} | {
            "number_of_bedrooms": apartment.bedrooms,
            "number_of_bathrooms": int(apartment.bathrooms),
            "square_footage": int(apartment.square_footage),
        }
        yield [("add_new_apartment", arguments)]
