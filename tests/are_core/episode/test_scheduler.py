from contextlib import suppress

from hypothesis import given
from hypothesis import strategies as st

from are_core.base.seeds import Seed
from are_core.episode.scheduler import Scheduler
from are_core.errors import EpisodeOver
from are_core.world.world import World
from tests.support.scenarios import START, scenario, tom_writes

TICKING = scenario(*(tom_writes(f"tick-{second}", delay=second) for second in range(1, 8)))


@given(st.dictionaries(st.sampled_from("abcd"), st.lists(st.integers(1, 4), max_size=5), min_size=1))
def test_agents_resume_by_time_then_node_and_after_the_events_due(naps_by_node):
    order = []
    world = World(TICKING, Seed(0, "", 1), on_event=lambda event: order.append((event.time - START, "")))
    scheduler = Scheduler(world, on_deadline=lambda: scheduler.stop())

    def work(node):
        with suppress(EpisodeOver):
            for nap in naps_by_node[node]:
                scheduler.suspend(node, until=world.now + nap)
                order.append((world.now - START, node))
            scheduler.suspend(node)

    for node in naps_by_node:
        scheduler.spawn(node, lambda node=node: work(node))
    scheduler.resume_next()

    assert scheduler.wait_until_stopped(10)
    assert scheduler.join(10)
    assert order == sorted(order)
    assert len(order) == 8 + sum(map(len, naps_by_node.values()))
