import itertools
import unicodedata
from collections import Counter
from datetime import timedelta

import orjson
import pytest

from are_core.apps import GAIA2_APPS
from are_core.apps.checks import normalise
from scenarios.universe.dice import Dice, clock, day
from scenarios.universe.generate import UNIVERSE_COUNT, generate_universe
from scenarios.universe.goods import draw_flats, flat_names
from scenarios.universe.records import MESSAGING_APPS
from scenarios.universe.states import serialise


@pytest.fixture(scope="module", params=range(UNIVERSE_COUNT))
def world(request):
    return generate_universe(seed=request.param * 7 - 3, number=request.param)


def conversations(world):
    return [each for app in MESSAGING_APPS for each in world.conversations(app)]


def repeated(values):
    return [value for value, count in Counter(values).items() if count > 1]


def test_it_has_gaia2s_size_and_valid_states(world):
    assert min(map(len, (world.contacts, world.emails, world.appointments, world.products, world.flats))) >= 200
    assert min(len(world.rides), len(world.files)) >= 50
    assert sum(len(each.messages) for each in conversations(world)) >= 3000
    for name, state in serialise(world).items():
        GAIA2_APPS[name].State.model_validate_json(orjson.dumps(state))


def test_nothing_that_identifies_is_given_twice(world):
    for field in ("name", "latin_name", "phone", "email", "chat_id"):
        assert repeated(normalise(getattr(each, field)) for each in world.people) == []
    assert repeated(each.role for each in world.people if each.role) == []
    assert repeated(each.rent for each in world.flats) == repeated(each.name for each in world.flats) == []
    catalogue = "\n".join(each.name for each in world.products)
    assert all(catalogue.count(each.name) == 1 for each in world.products)


def test_names_come_in_several_scripts_and_some_nearly_twice(world):
    assert len({unicodedata.name(each.first[0]).split()[0] for each in world.contacts}) >= 5
    names = {each.name for each in world.contacts}
    assert sum(name[:-1] in names for name in names) >= 20


def test_the_same_people_are_in_every_app(world):
    known = {each.id for each in world.contacts}
    assert all(guest.id in known for each in world.appointments for guest in each.guests)
    for conversation in conversations(world):
        assert {each.id for each in conversation.members[1:]} <= known
        assert all(each.sender in conversation.members for each in conversation.messages)
    addresses = {each.email for each in (world.user, *world.contacts)}
    for email in world.emails:
        assert set(email.recipients) <= addresses
        assert email.sender in addresses or email.sender.split("@")[0] in ("news", "billing", "orders")


def test_every_plan_was_arranged_beforehand_and_none_overlap(world):
    texts = [(each.about, each.sent.timestamp(), each.content) for each in world.emails]
    texts += [(m.about, m.timestamp, m.text) for each in conversations(world) for m in each.messages]
    assert max(sent for _, sent, _ in texts) < world.now.timestamp()
    first = {about: (sent, text) for about, sent, text in sorted(texts, key=lambda each: -each[1])}
    for plan in world.appointments:
        sent, text = first[plan.id]
        assert sent < plan.start.timestamp()
        assert all(detail in text for detail in (day(plan.start), clock(plan.start), plan.place.name))
    in_order = sorted(world.appointments, key=lambda each: each.start)
    assert all(one.end <= following.start for one, following in itertools.pairwise(in_order))


def test_rides_orders_and_bills_agree_with_the_other_apps(world):
    for ride in world.rides:
        near = world.during(ride.pickup - timedelta(minutes=10), ride.pickup + timedelta(hours=1))
        assert any(each.place in (ride.origin, ride.destination) for each in near)
    inbox = "".join(each.content for each in world.emails)
    assert all(order.id in inbox for order in world.orders)
    attached = [file for email in world.emails for file in email.attachments]
    assert attached and all(file in world.files for file in attached)


def test_clearing_a_fork_takes_the_arrangements_along_and_leaves_the_origin(world):
    before = serialise(world)
    fork = world.fork(Dice.of("test"))
    gone = {each.id for each in fork.during(world.now, world.now + timedelta(days=20))}
    fork.clear(world.now, world.now + timedelta(days=20))

    mentioned = {each.about for each in fork.emails} | {m.about for each in conversations(fork) for m in each.messages}
    assert gone and gone.isdisjoint(mentioned)
    assert orjson.dumps(serialise(fork, before)) == orjson.dumps(serialise(fork)) != orjson.dumps(before)
    assert orjson.dumps(serialise(world)) == orjson.dumps(before)


def test_rents_do_not_run_out_even_if_all_flats_are_one_size(world):
    dice = Dice.of("test")
    dice.choice = lambda options: options[0]
    assert len({flat.rent for flat in draw_flats(dice, world.districts, flat_names())}) == len(flat_names())
