"""The calendar, and what each plan leaves in the other apps: an invitation, a cab ride, minutes."""

from collections.abc import Mapping
from datetime import datetime, timedelta
from itertools import cycle
from typing import Any

from scenarios.universe.dice import at, clock, day, words
from scenarios.universe.people import slug
from scenarios.universe.records import MESSAGING_APPS, Appointment, File, Person, Place, Ride
from scenarios.universe.universe import Universe

DAYS_BACK = 120
DAYS_AHEAD = 45
SERVICES = {
    "Default": {"nb_seats": 4, "price_per_km": 1.0, "base_delay_min": 5, "max_distance_km": 25},
    "Premium": {"nb_seats": 4, "price_per_km": 2.0, "base_delay_min": 3, "max_distance_km": 25},
    "Van": {"nb_seats": 6, "price_per_km": 1.5, "base_delay_min": 7, "max_distance_km": 25},
}


def add_plans(world: Universe) -> None:
    circles = {name: world.circle(name) for name in ("colleague", "club", "family")}
    circles["friend"] = world.circle("friend")[:18]
    circles["carer"] = [world.the(role) for role in ("dentist", "doctor", "physiotherapist", "optician")]
    for offset in range(-DAYS_BACK, DAYS_AHEAD + 1):
        date = world.now + timedelta(days=offset)
        for kind in words("plans"):
            for slot in kind.get("weekend" if date.weekday() >= 5 else "slots", ()):
                if world.dice.chance(float(kind["chance"])):
                    _plan(world, kind, at(date, slot), circles[kind["circle"]])


def add_ride(world: Universe, origin: Place, destination: Place, pickup: datetime, status: str = "COMPLETED") -> Ride:
    """Put a ride in the history. Two places are always equally far apart."""
    dice = world.dice
    km = dice.of("distance", sorted((origin.address, destination.address))).randint(30, 160) / 10
    service = dice.choice(("Default", "Default", "Premium", "Van"))
    cents = int(km * SERVICES[service]["price_per_km"] * dice.randint(95, 125))
    return world.put(Ride(dice.id(), status, service, origin, destination, pickup, km, cents))


def _plan(world: Universe, kind: Mapping[str, Any], start: datetime, circle: list[Person]) -> None:
    dice = world.dice
    appointment = Appointment(
        id=dice.id(),
        title=dice.choice(kind["titles"]).format_map(dice.slots(session=world.persona["session"])),
        start=start,
        end=start + timedelta(minutes=int(dice.choice(kind["minutes"]))),
        tag=kind["tag"],
        place=dice.choice(world.places_of(kind["place"])),
        guests=tuple(dice.sample(circle, dice.randint(1, int(kind["most_guests"])))),
        note=dice.choice(kind["notes"]),
    )
    world.put(appointment)
    _arrange(world, appointment)
    if appointment.end < world.now:
        _look_back(world, appointment)


def _arrange(world: Universe, plan: Appointment) -> None:
    dice, host = world.dice, plan.guests[0]
    when = dice.before(min(plan.start, world.now), 1, 9)
    slots = {
        "title": plan.title,
        "day": day(plan.start),
        "clock": clock(plan.start),
        "place": plan.place.name,
        "note": plan.note,
    }
    if plan.tag in ("Work", "Health"):
        subject, body, reply = (text.format_map(slots) for text in dice.choice(words("mail")["invitations"]))
        invitation = world.receive(host, subject, body, when, about=plan.id)
        if dice.chance(0.4):
            answered = when + timedelta(minutes=dice.randint(5, 90))
            world.send([host], f"Re: {subject}", reply, answered, parent_id=invitation.id, about=plan.id)
    else:
        lines = dice.choice(words("talk")["arranging"]).format_map(slots).split(" | ")
        conversation = world.direct(dice.choice(MESSAGING_APPS), host)
        world.say(conversation, when, zip(cycle((host, world.user)), lines), about=plan.id)


def _look_back(world: Universe, plan: Appointment) -> None:
    dice, home = world.dice, world.user.home
    if plan.tag != "Work" and dice.chance(0.55):
        status = "CANCELLED" if dice.chance(0.12) else "COMPLETED"
        add_ride(world, home, plan.place, plan.start - timedelta(minutes=40), status)
        if status == "COMPLETED" and dice.chance(0.5):
            add_ride(world, plan.place, home, plan.end + timedelta(minutes=5))
    if plan.tag == "Work" and dice.chance(0.45):
        names = ", ".join(each.name for each in (world.user, *plan.guests))
        slots = dice.slots(title=plan.title, day=day(plan.start), names=names, note=plan.note)
        path = f"/Documents/Work/{plan.title.split()[0]}/{plan.start.date()}-{slug(plan.title, '-')}.md"
        world.put(File(path, words("mail")["documents"]["minutes"].format_map(slots)))
