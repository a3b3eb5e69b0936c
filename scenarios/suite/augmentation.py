"""What noise draws on. Nothing in the pools can bear on a task, however often it arrives."""

from functools import cache
from typing import Any

from are_core.apps import GAIA2_APPS
from scenarios.universe.dice import words
from scenarios.universe.goods import draw_flats, draw_variants
from scenarios.universe.market import District, Product
from scenarios.universe.records import Conversation, Email, MessagingApp
from scenarios.universe.states import listings, mailbox, messaging, shop
from scenarios.universe.universe import Universe


def add_augmentation(world: Universe) -> dict[str, Any]:
    """Return a universe's `augmentation` block, and start in it the conversations that noise will continue."""
    pools = {
        "Messages": _messages(world, "Messages"),
        "Chats": _messages(world, "Chats"),
        "Emails": _emails(world),
        "RentAFlat": _flats(world),
        "Shopping": _products(world),
    }
    return {
        "tool_names_mapping": tool_names(),
        "tool_descriptions_mapping": {tool: description for tool, (_, description) in _rewordings().items()},
        "apps": [
            {"name": name, "class_name": GAIA2_APPS[name].__name__, "app_state": state} for name, state in pools.items()
        ],
    }


def tool_names() -> dict[str, str]:
    return {tool: f"{tool.partition('__')[0]}__{name}" for tool, (name, _) in _rewordings().items()}


@cache
def _rewordings() -> dict[str, list[str]]:
    return {
        f"{app}__{function}": rewording
        for apps, tools in words("tools", __package__).items()
        for app in apps.split()
        for function, rewording in tools.items()
    }


def _messages(world: Universe, app: MessagingApp) -> dict[str, Any]:
    """Old classmates, whom no task involves, reminisce."""
    dice, lines = world.dice, words("noise", __package__)["messages"]
    pool = world.fork(dice)
    conversations: list[Conversation] = []
    for classmate in dice.sample(world.circle("classmate"), 15):
        opening, *later = ((classmate, line.format_map(dice.slots())) for line in dice.sample(lines, 5))
        conversation = world.direct(app, classmate)
        world.say(conversation, dice.before(world.now, 20, 100), [opening])
        pool.say(pool.put(conversation), world.now, later)
        conversations.append(pool.direct(app, classmate))
    return messaging(app, world) | {"conversations": {each.id: each.stored for each in conversations}}


def _emails(world: Universe) -> dict[str, Any]:
    dice, emails = world.dice, []
    for sender, subject, body in words("noise", __package__)["emails"] * 5:
        slots = dice.slots()
        texts = subject.format_map(slots), body.format_map(slots)
        emails.append(Email(dice.id(), "INBOX", sender, (world.user.email,), *texts, world.now))
    return mailbox(world.user.email, emails)


def _flats(world: Universe) -> dict[str, Any]:
    """They are in another town, and every task keeps to a district or to the saved flats."""
    lists = words("noise", __package__)
    elsewhere = District("Outskirts", "Farawayton", "99100", 0.0, 0.0)
    names = [f"{first} {second}" for first in lists["cottages"] for second in lists["cottage_kinds"]]
    return listings(list(draw_flats(world.dice, [elsewhere], names)))


def _products(world: Universe) -> dict[str, Any]:
    dice, lists = world.dice, words("noise", __package__)
    goods = {"option": "pack", "values": ["single", "double"]}
    products = [
        Product(dice.id(), f"{brand} {item}", item, tuple(draw_variants(dice, goods, 9, ["STATIONERY"])))
        for brand in lists["brands"]
        for item in lists["items"]
    ]
    return shop(products, ())
