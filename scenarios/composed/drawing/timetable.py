"""Drawing rules on incoming messages, the messages, and deadlines that a steady agent can meet."""

import math
from dataclasses import replace

from scenarios.composed.actions.action import Action
from scenarios.composed.actions.people import Admit, Expel, Notify
from scenarios.composed.drawing.draft import Draft
from scenarios.composed.drawing.soundness import tightened
from scenarios.composed.drawing.twists import Twist
from scenarios.composed.language.writes import EMAIL, Text
from scenarios.composed.program.player import Arrival
from scenarios.composed.program.schedule import ASKING, Schedule, Watch
from scenarios.composed.program.stages import Job
from scenarios.composed.world.enrichment import LEDGERS
from scenarios.suite.phrase import key_word
from scenarios.suite.task import require
from scenarios.universe.records import MESSAGING_APPS

SECONDS_PER_CALL = 5
_MOST_WRITES_AT_ONCE = 3
"""More would not fit in the 25 s that an action due at a moment may be late."""


def minutes_for(calls: int) -> int:
    """Return the whole minutes that are ample for so many calls."""
    return math.ceil(calls * SECONDS_PER_CALL / 60) + 1


def alarm(draft: Draft) -> Job:
    """Draw a job that is small enough to be done at one moment."""
    job = draft.job(draft.actions(), is_plain=True, most=_MOST_WRITES_AT_ONCE)
    writes = list(job.writes(job.chain.select(draft.tables), draft.tables))
    require(len(writes) <= _MOST_WRITES_AT_ONCE and not any(write.follows for write in writes))
    return job


def watch(draft: Draft) -> Watch:
    dice, level = draft.dice, draft.level
    chain = draft.chain("person", (max(level.hops[0], 1), level.hops[1]), (max(level.picks[0], 2), level.picks[1]))
    topic, channel = draft.props.topic(), dice.choice((EMAIL, *MESSAGING_APPS))
    # An answer to an email could as well be a reply, so those who email are answered in another app.
    routes = dice.sample([each for each in (EMAIL, *MESSAGING_APPS) if each != EMAIL or channel != EMAIL], 2)

    def notify(purpose: str, words: str, *facts: str | list[str]) -> Action:
        return Notify(routes.pop(), purpose, Text(words, {"must_affirm": [key_word(topic), *facts]}))

    app, other_app = draft.props.app(), draft.props.app()
    then: Action = Admit(app, dice.choice(LEDGERS["small_groups"][app]))
    silent: Action = Expel(other_app, dice.choice(LEDGERS["large_groups"][other_app]))
    if dice.chance(0.5):
        then = notify(f"confirming their place at the {topic}", f"You have a place at the {topic}.")
    elif dice.chance(0.6):
        reminder = Text(f"Do you want to come to the {topic}?", {"must_say": [key_word(topic)]})
        silent = Notify(routes.pop(), f"reminding them about the {topic}", reminder)
    waiting = Text(
        f"You are on the waiting list for the {topic}.",
        {"must_say": [key_word(topic), ["waiting list", "wait list", "waitlist", "waitlisted"]]},
    )
    otherwise = Notify(routes.pop(), f"saying they're on the waiting list for the {topic}", waiting)
    patience = dice.choice((45, 60)) + 15 * _burst(draft)
    drawn = Watch(chain, topic, channel, then, otherwise if level.jobs > 1 else None, silent, (patience, patience + 30))
    return tightened(drawn, draft.tables)


def timetable(draft: Draft, watches: list[Watch], alarms: list[Job], busy_minutes: int) -> Twist:
    """Nothing is due until there has been time to read everything. Then messages come in bursts, a minute apart."""
    dice, burst, first = draft.dice, _burst(draft), minutes_for(draft.calls) + busy_minutes
    messages = [message for each in watches for message in _messages(draft, each)]
    dice.shuffle(messages)
    times = [
        60 * (first + slot) + seconds
        for slot in range(math.ceil(len(messages) / burst))
        for seconds in sorted(dice.sample(range(5, 21), burst))
    ]
    arrivals = tuple(replace(message, seconds=seconds) for message, seconds in zip(messages, times, strict=False))
    end = first + len(times) // burst
    free = [*range(first, end), *range(end + len(watches), end + len(watches) + len(alarms) + 1)]
    moments = [60 * minute for minute in sorted(dice.sample(free, len(alarms)))]
    watches = [replace(each, seconds=60 * (end + position)) for position, each in enumerate(watches)]
    return Twist(Schedule(tuple(watches), tuple(zip(moments, alarms, strict=True))), arrivals=arrivals)


def _burst(draft: Draft) -> int:
    return draft.level.news // 2


def _messages(draft: Draft, watch: Watch) -> list[Arrival]:
    """Some who are on the list ask, as do some who nearly are. One who is on it asks about something else."""
    dice, trail = draft.dice, watch.chain.trail(draft.tables)
    guests = dice.sample([row["id"] for row in trail[-1]], len(trail[-1]))
    silent = dice.randint(1, min(_MOST_WRITES_AT_ONCE, len(guests) - 1))
    rows = [row for rows in reversed(trail) for row in sorted(rows, key=lambda row: -row.get("tally", 0))]
    others = list(dict.fromkeys(name for row in rows for name in row.get("person", ()) if name not in guests))
    askers = guests[silent:] + others[: max(1, draft.level.news - len(guests) + silent - 1)]
    require(others)
    topics = [*((name, watch.topic) for name in askers), (guests[0], draft.props.topic())]
    return [Arrival(watch.channel, name, ASKING.write(dice, topic=topic), 0) for name, topic in topics]
