"""From a seed to a universe."""

from datetime import UTC, datetime, timedelta

from scenarios.universe.correspondence import add_correspondence
from scenarios.universe.dice import Dice, words
from scenarios.universe.goods import add_goods
from scenarios.universe.people import Town
from scenarios.universe.plans import add_plans
from scenarios.universe.universe import Universe

UNIVERSE_COUNT = 10
_TUESDAY = 1


def generate_universe(seed: int, number: int) -> Universe:
    """Return universe `number`, from 0, of a seed. The number sets the persona's town and trade; the seed all else."""
    dice, persona = Dice.of("universe", str(seed), number), words("personas")[number]
    # A Tuesday in mid-month, late in the year but not too late: every date in the world is in one year.
    tenth = datetime(2025, dice.randint(7, 10), 10, 7, tzinfo=UTC)
    now = tenth + timedelta(days=(_TUESDAY - tenth.weekday()) % 7)
    town = Town(dice, persona)
    world = Universe(dice, persona, now, town.user, town.places(), town.districts())
    for person in (town.user, *town.people()):
        world.put(person)
    add_plans(world)
    add_correspondence(world)
    add_goods(world)
    world.changes.clear()
    return world
