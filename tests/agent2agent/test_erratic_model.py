"""The rules of a team hold whatever its model does.

`python -m tests.agent2agent.test_erratic_model [START] STOP` plays more episodes, and longer ones.
"""

import random
import sys
from functools import partial

import pytest

from are_arena.contract import phone
from are_arena.replay.divergence import first_divergence
from are_arena.replay.recording import RecordedModel
from are_core.episode.settings import Limits
from tests.support.episodes import ADAPTERS, served
from tests.support.erratic import erratic_answers, mixed_team, telling_copies_apart
from tests.support.model_server import ModelServer
from tests.support.scenarios import SAY
from tests.support.teams import run_team

SCENARIOS = [phone.one_save, phone.two_turns, partial(phone.after_a_chat, 20)]
LIMITS = [{}, {}, {}, {"tokens": 150_000}, {"cost_usd": 0.15}, {"model_calls": 4}, {"tool_calls": 25}]


def check_rules(trace, topology):
    assert trace.status in ("passed", "failed", "budget"), (trace.stop_detail, trace.traceback)
    assert trace.stop_reason != "wall_limit"
    if trace.stop_reason == "duration":
        # Time may run out only on a team that has nothing left to do.
        assert all(each.outcome != "unfinished" for each in trace.delegations)
        assert all(each.tool_call < trace.model_calls[-1].sequence for each in trace.handoffs)
    approved = {each.call for each in trace.delegations if each.approved}
    for position, call in enumerate(trace.tool_calls):
        if call.error is not None:
            continue
        if call.delegation is None:
            holders = [topology.entry, *(each.node for each in trace.handoffs if each.tool_call < call.sequence)]
            assert call.node == holders[-1]
        else:
            assert call.tool != SAY
            assert not call.write or trace.delegations[call.delegation].mode not in ("panel", "review")
        if call.write and (reviewers := list(topology.routes.reviews.successors(call.node))):
            own = [each for each in trace.tool_calls[:position] if each.delegation == call.delegation]
            assert [
                (each.tool, each.arguments["tool"], each.sequence in approved) for each in own[-len(reviewers) :]
            ] == [(f"{name}__review", call.tool, True) for name in reviewers]


def check_seed(seed, server, *, most_calls, fault_rate):
    draw, topology = random.Random(seed), mixed_team(seed, ADAPTERS)
    limits = Limits(team_model_calls=most_calls, wall_seconds=120, **draw.choice(LIMITS))
    policy = draw.choice(["fixed", "fixed", "measured"])
    model = served(server, input_cost_per_token=1e-6, output_cost_per_token=1e-6)
    play = partial(run_team, draw.choice(SCENARIOS)(), topology, model, time=policy, limits=limits)

    server.answer = erratic_answers(seed, slowest_seconds=0.02, fault_rate=fault_rate)
    trace = play(through=telling_copies_apart)

    check_rules(trace, topology)
    assert len(trace.model_calls) <= most_calls
    replayed = play(through=lambda provider, episode: RecordedModel(trace, episode, provider.spec))
    assert first_divergence(trace, replayed) is None
    if policy == "fixed":
        server.answer = erratic_answers(seed)
        prompt = play(through=telling_copies_apart)
        assert prompt.model_dump(exclude={"wall_seconds"}) == trace.model_dump(exclude={"wall_seconds"})
    return trace


@pytest.mark.parametrize("seed", range(4))
def test_an_episode_keeps_the_rules_is_scored_replays_and_does_not_depend_on_latencies(seed, server, pauses):
    check_seed(seed, server, most_calls=25, fault_rate=0.05)


if __name__ == "__main__":
    with ModelServer() as running:
        for number in range(*map(int, sys.argv[1:] or [100])):
            played = check_seed(number, running, most_calls=80, fault_rate=0.005)
            print(number, played.stop_reason, len(played.model_calls), flush=True)
