"""Everyday messages, emails, bills and notes."""

from collections.abc import Sequence
from datetime import datetime, timedelta
from itertools import cycle

from scenarios.universe.dice import day, money, month, words
from scenarios.universe.people import slug
from scenarios.universe.plans import DAYS_BACK
from scenarios.universe.records import MESSAGING_APPS, Conversation, File, Person
from scenarios.universe.universe import Universe

_TALKATIVE_CIRCLES = ("family", "colleague", "friend", "neighbour", "club", "lookalike")
_LETTERS = 110
_BILLED_MONTHS = 6


def add_correspondence(world: Universe) -> None:
    _add_conversations(world)
    _add_letters(world)
    _add_newsletters(world)
    _add_bills(world)
    _add_notes(world)


def bill(world: Universe, vendor: str, issued: datetime, cents: int) -> str:
    """Return the text of a utility's bill."""
    return (
        f"{vendor}\nBill for {words('mail')['utilities'][vendor][0]}\n\n"
        f"Customer: {world.user.name}\nAddress: {world.user.home.address}\n"
        f"Issued: {issued.day} {month(issued)} {issued.year}\n\nAmount due: {money(cents)}\n"
    )


def _add_conversations(world: Universe) -> None:
    dice = world.dice
    for app in MESSAGING_APPS:
        for person in world.contacts:
            if person.circle == "family" or (person.circle in _TALKATIVE_CIRCLES and dice.chance(0.6)):
                _chat(world, world.direct(app, person), dice.randint(3, 11))
    for circle, titles in words("talk")["groups"].items():
        for title in titles:
            members = dice.sample(world.circle(circle), dice.randint(4, 8))
            _chat(world, world.group(dice.choice(MESSAGING_APPS), title, members), dice.randint(12, 18))


def _chat(world: Universe, conversation: Conversation, dialogue_count: int) -> None:
    dice = world.dice
    dialogues = words("talk")["work" if conversation.members[1].circle == "colleague" else "personal"]
    days_ago = dice.sample(range(1, DAYS_BACK), dialogue_count)
    for dialogue, days in zip(dice.sample(dialogues, dialogue_count), days_ago, strict=True):
        lines = dialogue.format_map(dice.slots()).split(" | ")
        speakers = cycle(dice.sample(conversation.members, 2))
        world.say(conversation, dice.before(world.now, days, days), zip(speakers, lines, strict=False))


def _add_letters(world: Universe) -> None:
    dice = world.dice
    writers: Sequence[Person] = [each for each in world.contacts if each.circle not in ("trade", "classmate")]
    for writer in dice.sample([each for each in writers if each.role != "partner"], _LETTERS):
        slots, when = dice.slots(), dice.before(world.now, 1, DAYS_BACK)
        letters = words("mail")["work" if writer.circle == "colleague" else "personal"]
        subject, body, reply = (text.format_map(slots) for text in dice.choice(letters))
        email = world.receive(writer, subject, body, when)
        if dice.chance(0.6):
            answered = when + timedelta(minutes=dice.randint(10, 120))
            world.send([writer], f"Re: {subject}", reply, answered, parent_id=email.id)


def _add_newsletters(world: Universe) -> None:
    for name, (host, subject, body) in words("mail")["newsletters"].items():
        for days in range(world.dice.randint(1, 7), DAYS_BACK, 14):
            slots = world.dice.slots()
            text = f"{body.format_map(slots)}\n\nYou get this because you subscribed to {name}."
            sent = world.dice.before(world.now, days, days)
            world.receive(f"news@{host}.example", f"{name}: {subject.format_map(slots)}", text, sent)


def _add_bills(world: Universe) -> None:
    for vendor, (service, typical) in words("mail")["utilities"].items():
        for months_ago in range(1, _BILLED_MONTHS + 1):
            issued = world.now.replace(month=world.now.month - months_ago, day=world.dice.randint(2, 9), hour=9)
            cents = int(typical) * world.dice.randint(70, 140) + world.dice.randrange(100)
            path = f"/Documents/Bills/{vendor}/{service}-{issued.year}-{issued.month:02}.txt"
            file = world.put(File(path, bill(world, vendor, issued, cents)))
            body = f"Your bill for {month(issued)} is attached. We will collect {money(cents)} by direct debit."
            world.receive(f"billing@{slug(vendor)}.example", f"Your {service} bill", body, issued, attachments=(file,))


def _add_notes(world: Universe) -> None:
    dice, documents = world.dice, words("mail")["documents"]
    for dish in words("talk")["fillers"]["dish"]:
        guest, cooked = dice.choice(world.circle("friend")), dice.before(world.now, 1, DAYS_BACK)
        text = documents["recipe"].format(dish=dish.capitalize(), day=day(cooked), name=guest.name)
        world.put(File(f"/Documents/Recipes/{slug(dish, '-')}.md", text))
    for _ in range(25):
        written = dice.before(world.now, 1, DAYS_BACK)
        text = documents["journal"].format_map(dice.slots(day=day(written)))
        world.put(File(f"/Documents/Journal/{written.date()}.txt", text))
    for place in dice.sample(world.places_of("restaurant"), 3):
        dishes = dice.sample(words("talk")["fillers"]["dish"], 5)
        menu = "".join(f"{dish.capitalize()}: {dice.randint(8, 24)}.50\n" for dish in dishes)
        world.put(File(f"/Downloads/menu-{slug(place.name, '-')}.txt", f"{place.location}\n\n{menu}"))
