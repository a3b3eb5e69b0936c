"""Ledgers that a universe gains for this suite: records in bulk that share their people, days and places."""

from datetime import datetime
from itertools import groupby

from scenarios.suite.phrase import Phrase
from scenarios.universe.dice import money, words
from scenarios.universe.goods import add_order
from scenarios.universe.market import OrderLine
from scenarios.universe.plans import DAYS_BACK, add_ride
from scenarios.universe.records import MESSAGING_APPS, File, Person
from scenarios.universe.universe import Universe

LEDGERS = words("ledgers", "scenarios.composed")
SHIFTS_FOLDER = "/Documents/Volunteering"
RECEIPTS_FOLDER = "/Documents/Receipts"
GRANTS_FOLDER = "/Documents/Grants"
ARCHIVE_FOLDER = "/Documents/Archive"

CLAIM_SUBJECT = "Expense claim"
CLAIM = Phrase(
    "[I am claiming {amount} for {item}|Please reimburse {amount}, which I spent on {item}|This one is for {item}, "
    "and comes to {amount}]. The claim number is {number}."
)
PAYMENT = Phrase(
    "[I paid {amount} for {item} today|Just spent {amount} on {item}|Put me down for {amount} today, it was for "
    "{item}|Bought {item} today, {amount} in all]"
)
RECEIPT = Phrase("Shop: {shop}\nPaid by: {name}\nTotal: {amount}")

_CLAIMS = 480
_PAYMENTS = 280
_ASIDES = 50
_SHIFTS = 520
_RECEIPTS = 56
_APPLICATIONS = 32
_RIDES = 380
_ORDERS = 60
_OPEN_ORDERS = 12


def regulars(world: Universe) -> list[Person]:
    """Return everyone who can appear in a ledger or at an event."""
    guests = {guest.id for appointment in world.appointments for guest in appointment.guests}
    return [each for each in world.people if each.id in guests or each.circle in ("colleague", "club")]


def enrich(world: Universe) -> None:
    _add_claims(world)
    _add_kitties(world)
    _add_files(world)
    _add_rides(world)
    _add_orders(world)
    _add_conversations(world)
    _add_grants(world)


def _moment(world: Universe) -> datetime:
    return world.dice.before(world.now, 1, DAYS_BACK)


def _add_claims(world: Universe) -> None:
    dice, projects = world.dice, words("talk")["fillers"]["project"]
    claimants = dice.sample(world.circle("colleague"), 24)
    for number in dice.sample(range(3000, 10_000), _CLAIMS):
        sender, amount = dice.choice(claimants), money(dice.randrange(400, 48_000))
        body = CLAIM.write(dice, amount=amount, item=dice.choice(LEDGERS["expenses"]), number=number)
        subject = f"{CLAIM_SUBJECT} for {dice.choice(projects)} from {sender.name}"
        world.receive(sender, subject, body, _moment(world))


def _add_kitties(world: Universe) -> None:
    dice = world.dice
    for title, (app, circle) in LEDGERS["kitties"].items():
        members = dice.sample([each for each in regulars(world) if each.circle == circle], 12)
        group = world.group(app, title, members)
        for position in range(_PAYMENTS + _ASIDES):
            phrase = PAYMENT if position < _PAYMENTS else Phrase(dice.choice(LEDGERS["asides"]))
            amount, item = money(dice.randrange(200, 6000, 5)), dice.choice(LEDGERS["purchases"])
            world.say(group, _moment(world), [(dice.choice(members), phrase.write(dice, amount=amount, item=item))])


def _add_files(world: Universe) -> None:
    dice = world.dice
    volunteers = dice.sample(regulars(world), 24)
    shifts = sorted({(_moment(world).date().isoformat(), dice.choice(volunteers).name) for _ in range(_SHIFTS)})
    for month, worked in groupby(shifts, key=lambda shift: shift[0][:7]):
        lines = [f"{day},{name},{dice.choice(LEDGERS['duties'])},{dice.randrange(30, 245, 5)}" for day, name in worked]
        world.put(File(f"{SHIFTS_FOLDER}/shifts-{month}.csv", "\n".join(["date,volunteer,duty,minutes", *lines, ""])))
    for number in dice.sample(range(300, 1000), _RECEIPTS):
        slots = {"shop": dice.choice(LEDGERS["shops"]), "name": dice.choice(volunteers[:12]).name}
        text = RECEIPT.write(dice, **slots, amount=money(dice.randrange(300, 9000, 5)))
        world.put(File(f"{RECEIPTS_FOLDER}/{_moment(world).date()}-receipt-{number}.txt", f"{text}\n"))
    world.put(File(f"{ARCHIVE_FOLDER}/about.txt", "Papers that have been dealt with.\n"))


def _add_rides(world: Universe) -> None:
    for _ in range(_RIDES):
        origin, destination = world.dice.sample(list(world.places), 2)
        add_ride(world, origin, destination, _moment(world), "CANCELLED" if world.dice.chance(0.1) else "COMPLETED")


def _add_orders(world: Universe) -> None:
    dice, products = world.dice, world.products
    for position in range(_ORDERS + _OPEN_ORDERS):
        bought = dice.sample(products, dice.randint(1, 3))
        lines = [OrderLine(each, dice.choice(each.variants), dice.randint(1, 3)) for each in bought]
        if position < _ORDERS:
            add_order(world, "delivered", dice.before(world.now, 6, DAYS_BACK), lines)
        else:
            add_order(world, dice.choice(("processed", "shipped")), dice.before(world.now, 1, 5), lines)


def _add_conversations(world: Universe) -> None:
    """Anyone may write during a task, and a message can only arrive in a conversation that exists."""
    dice, everyone = world.dice, regulars(world)
    for app in MESSAGING_APPS:
        for person in (*everyone, world.the("letting agent")):
            if not (conversation := world.direct(app, person)).messages:
                world.say(conversation, _moment(world), [(person, "Hello! You can reach me here too")])
        groups = {title: dice.sample(world.circle("acquaintance"), 4) for title in LEDGERS["small_groups"][app]}
        for title, members in (groups | dict.fromkeys(LEDGERS["large_groups"][app], everyone)).items():
            world.say(world.group(app, title, members), _moment(world), [(members[0], "Welcome, all")])


def _add_grants(world: Universe) -> None:
    """Large amounts can make many different sums, so that even among millions of combinations one is best."""
    dice = world.dice
    for fund in LEDGERS["funds"]:
        lines = [
            f"{each.name},{dice.choice(LEDGERS['purposes'])},{money(dice.randrange(200_000, 9_500_000))}"
            for each in dice.sample(regulars(world), _APPLICATIONS)
        ]
        world.put(File(f"{GRANTS_FOLDER}/{fund}.csv", "\n".join(["applicant,purpose,amount", *lines, ""])))
