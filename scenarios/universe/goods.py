"""The shop's catalogue, the user's orders and the flats to let."""

import itertools
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from datetime import datetime
from typing import Any

from scenarios.universe.dice import Dice, money, words
from scenarios.universe.market import District, Flat, Order, OrderLine, Product, Variant
from scenarios.universe.plans import DAYS_BACK
from scenarios.universe.universe import Universe

_PRODUCTS_PER_ITEM = 10
_ORDERS = 36
_FLATS = 240
_SAVED_FLATS = 9


def add_goods(world: Universe) -> None:
    dice, lists = world.dice, words("goods")
    makes = list(itertools.product(lists["brands"], lists["lines"]))
    for goods in lists["ranges"]:
        for item, typical_price in goods["items"].items():
            for brand, line in dice.sample(makes, _PRODUCTS_PER_ITEM):
                variants = tuple(draw_variants(dice, goods, int(typical_price), lists["codes"]))
                world.put(Product(dice.id(), f"{brand} {line} {item}", item, variants))
    for _ in range(_ORDERS):
        products = dice.sample(world.products, dice.randint(1, 3))
        lines = [OrderLine(each, dice.choice(each.variants), dice.choice((1, 1, 2, 3))) for each in products]
        add_order(world, "cancelled" if dice.chance(0.15) else "delivered", dice.before(world.now, 6, DAYS_BACK), lines)
    for position, flat in enumerate(draw_flats(dice, world.districts, dice.sample(flat_names(), _FLATS))):
        world.put(replace(flat, saved=position < _SAVED_FLATS))


def add_order(world: Universe, status: str, placed: datetime, lines: Iterable[OrderLine]) -> Order:
    """Put an order in the history, and its confirmation in the inbox."""
    order = world.put(Order(world.dice.id(), status, placed, tuple(lines)))
    items = "".join(f"{line.quantity} x {line.product.name} ({line.variant.label})\n" for line in order.lines)
    body = f"Thank you for order {order.id}.\n\n{items}\nTotal: {money(order.cents)}\nFollow its status in the app."
    world.receive("orders@shop.example", "We have received your order", body, placed)
    return order


def draw_variants(dice: Dice, goods: Mapping[str, Any], typical_price: int, codes: Sequence[str]) -> Iterator[Variant]:
    """Yield one product's variants. Prices and options all differ, and at least two are available."""
    options = dice.sample(list(itertools.product(words("goods")["colours"], goods["values"])), dice.randint(3, 6))
    prices = dice.sample(range(typical_price * 70, typical_price * 140, 5), len(options))
    sure = dice.sample(range(len(options)), 2)
    for position, ((colour, value), cents) in enumerate(zip(options, prices, strict=True)):
        percent = dice.choice((5, 10, 15))
        offers = {f"{dice.choice(codes)}{percent}": float(percent)} if dice.chance(0.04) else {}
        available = position in sure or dice.chance(0.65)
        yield Variant(dice.id(), cents, available, {"colour": colour, goods["option"]: value}, offers)


def flat_names() -> list[str]:
    """No name has a number in it, which a message could run together with a rent."""
    return [
        f"{building} {kind}" for building in words("goods")["buildings"] for kind in words("goods")["building_kinds"]
    ]


def draw_flats(dice: Dice, districts: Sequence[District], names: Sequence[str]) -> Iterator[Flat]:
    """Yield a flat for each name. No two have the same rent."""
    lists = words("goods")
    rents: set[int] = set()
    for position, name in enumerate(names):
        bedrooms = dice.choice((1, 1, 2, 2, 2, 3, 3, 4))
        # Each size has more possible rents than there are flats, so one is always free.
        while (rent := 350 + 300 * bedrooms + dice.randrange(800)) in rents:
            pass
        rents.add(rent)
        yield Flat(
            id=dice.id(),
            name=name,
            district=districts[position % len(districts)],
            rent=rent,
            bedrooms=bedrooms,
            bathrooms=dice.randint(1, min(bedrooms, 2)),
            square_feet=200 + 230 * bedrooms + dice.randrange(250),
            furnishing=dice.choice(lists["furnishing"]),
            floor=dice.choice(lists["floors"]),
            pets=dice.choice(lists["pets"]),
            lease=dice.choice(lists["leases"]),
            amenities=tuple(dice.sample(lists["amenities"], dice.randint(1, 4))),
        )
