"""Laying out an episode's background events before it starts, so that nothing an agent does can shift them."""

import itertools
import random
from collections.abc import Iterator, Sequence
from dataclasses import replace

from are_core.base.seeds import Seed
from are_core.noise.pools import Pool, ResultOf
from are_core.scenario.scenario import Event

# Meta ARE's verifier knows background events by this, so it can judge an exported trace.
_ID_PREFIX = "env_expansion"
_MAX_EVENTS = 30_000


def background_events(pools: Sequence[Pool], seed: Seed, events_per_minute: int, duration: float) -> list[Event]:
    """Return the events in order of their delays, which count from the user's first message.

    The pools share the events equally, and each one's fall at uniformly random times.
    """
    seconds = min(duration, 60 * _MAX_EVENTS / events_per_minute)
    count = int(events_per_minute * seconds / 60)
    events = []
    for position, pool in enumerate(pools):
        stream = seed.random("background", pool.app.name)
        share = len(range(position, count, len(pools)))
        delays = sorted(round(stream.random() * seconds, 3) for _ in range(share))
        events += [replace(event, delay=delay) for delay, event in zip(delays, _endless(pool, stream), strict=False)]
    return sorted(events, key=lambda event: event.delay)


def _endless(pool: Pool, stream: random.Random) -> Iterator[Event]:
    """Play the stories in random order, and again if the pool is too small for the rate."""
    numbers = itertools.count()
    for story in itertools.cycle(sorted(pool.stories, key=lambda _story: stream.random())):
        ids = [f"{_ID_PREFIX}_{pool.app.name}_{next(numbers)}" for _call in story]
        for event_id, (function, arguments) in zip(ids, story, strict=True):
            linked = {
                name: f"{{{{{ids[value.position]}}}}}" if isinstance(value, ResultOf) else value
                for name, value in arguments.items()
            }
            yield Event(event_id, "env", pool.app.tools[function], linked)
