"""Agents that work at the same time have their requests out side by side, and the trace does not show it."""

import random
import threading
import time
from dataclasses import replace
from types import SimpleNamespace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from adapters.registry import load_adapter
from agent2agent.topology import Topology
from are_arena import evaluate
from are_arena.replay.divergence import first_divergence
from are_arena.replay.recording import RecordedModel
from are_core.base.seeds import digest
from are_core.episode.open_calls import UNANSWERED
from are_core.errors import ContextOverflow
from are_core.models.provider import Completion, ModelSpec
from are_core.models.stopwatch import Stopwatch
from are_core.trace.trace import Usage
from benchmarks.overlap import TASK, team_of, team_reply
from tests.adapters.test_members import asks, awaits, fan_out
from tests.support.episodes import run, served
from tests.support.scenarios import SAY, ask, document, expect, scenario, tom_writes, write_json
from tests.support.teams import run_team

SIZE = 4
TEAM = Topology.model_validate(team_of(SIZE))
ANSWERED = expect("answer", SAY, content="Done.")
LOOK = scenario(ANSWERED, tom_writes(delay=0.1))
PRICE = {"input_cost_per_token": 0.001, "output_cost_per_token": 0}  # $0.10 a call
UNSCRIPTED = ModelSpec(name="m")


def executor_of(body):
    """The number of the executor that asks; None for the planner."""
    _before, mark, after = str(body["messages"][1]["content"]).partition(f"{TASK} ")
    return int(after[0]) if mark else None


def meeting(parties):
    """Return a function that returns only when that many callers are in it, and raises if they never are."""
    return threading.Barrier(parties, timeout=90).wait


def one_at_a_time(provider, _episode):
    return SimpleNamespace(spec=provider.spec, complete=provider.complete)


def dumped(trace):
    return trace.model_dump(exclude={"wall_seconds", "settings"})


def replayed(trace, **settings):
    return run_team(
        LOOK, TEAM, "idle", through=lambda _idle, episode: RecordedModel(trace, episode, UNSCRIPTED), **settings
    )


class Model:
    """`charge(body)` gives a call's latency, and `wait(body)` is what it takes on the host."""

    def __init__(self, charge, wait):
        self.spec, self._charge, self._wait = UNSCRIPTED, charge, wait

    def begin(self, request):
        return lambda: self.complete(request)

    def complete(self, request):
        body = {"messages": request.messages, "tools": request.tools}
        with request.stopwatch.running():
            self._wait(body)
        seconds = self._charge(body)
        return Completion(team_reply(body), Usage(output_tokens=int(seconds * 10)), seconds, wall_seconds=seconds)


def play(charge, wait=lambda _body: None, wrap=lambda model, _episode: model, **settings):
    return run_team(LOOK, TEAM, "idle", through=lambda _idle, episode: wrap(Model(charge, wait), episode), **settings)


@pytest.mark.parametrize(("policy", "limits"), [("fixed", {}), ("20", {"tokens": 1_000_000, "cost_usd": 1000})])
def test_executors_meet_at_the_server_in_every_step_and_give_the_same_trace(server, policy, limits):
    server.answer = team_reply
    alone = run_team(LOOK, TEAM, served(server, **PRICE), through=one_at_a_time, time=policy, limits=limits)
    meet = meeting(SIZE)
    server.answer = lambda body: (executor_of(body) is None or meet(), team_reply(body))[1]

    together = run_team(LOOK, TEAM, served(server, **PRICE), time=policy, limits=limits, retry_seconds=0)

    assert together.status == "passed"
    assert dumped(together) == dumped(alone)


def test_under_measured_time_calls_that_begin_at_different_moments_meet_too():
    meet = meeting(SIZE)

    def charge(body):
        # The second calls begin 2 ms apart. None takes as long on the host as it is charged.
        return 30 + 0.002 * (executor_of(body) or 0)

    together = play(charge, lambda body: executor_of(body) is None or meet(), time="measured")

    assert together.status == "passed"
    assert dumped(together) == dumped(play(charge, wrap=one_at_a_time, time="measured"))


@settings(max_examples=12, deadline=None, derandomize=True)
@given(st.integers(), st.sampled_from(["fixed", "measured", "10"]), st.sampled_from([None, 1500, 3000]))
def test_the_trace_does_not_depend_on_which_reply_comes_first(seed, policy, tokens):
    def charge(body):
        # Far more than a call can take on the host, since a real latency is never less than that.
        return random.Random(digest(str(seed), body["messages"])).choice([30, 30, 30.002, 30.004, 60, 90])

    usual = {"time": policy, "limits": {"tokens": tokens}}
    shuffled = play(charge, lambda _body: time.sleep(random.uniform(0, 0.01)), **usual)

    assert dumped(shuffled) == dumped(play(charge, wrap=one_at_a_time, **usual))
    assert dumped(shuffled) == dumped(replayed(shuffled, **usual))


@pytest.mark.parametrize(("node", "is_async"), [(asks, False), (awaits, True)])
def test_a_frameworks_parallel_branches_meet_at_the_server(server, node, is_async):
    meet = meeting(3)
    server.answer = lambda _body: (meet(), "Found.")[1]

    trace = run(LOOK, served(server), load_adapter(fan_out(node, "abc", is_async=is_async)), retry_seconds=0)

    assert [(call.node, call.error) for call in trace.model_calls] == [(name, None) for name in "abc"]
    assert trace.tool_calls[-1].arguments == {"content": "Found. Found. Found."}


@pytest.mark.parametrize(
    ("limits", "reason"),
    [
        ({"tokens": 360}, "token_limit"),
        ({"cost_usd": 0.25}, "cost_limit"),
        ({"team_model_calls": 3}, "model_call_limit"),
    ],
)
def test_a_limit_counts_the_calls_that_are_still_out(server, limits, reason):
    server.answer = lambda body: time.sleep(0.02) or team_reply(body)

    trace = run_team(LOOK, TEAM, served(server, **PRICE), limits=limits)

    assert (trace.stop_reason, len(server.requests)) == (reason, 3)
    assert [call.usage.input_tokens for call in trace.model_calls] == [100] * 3


@pytest.mark.parametrize("wrap", [lambda model, _episode: model, one_at_a_time])
def test_the_wall_limit_is_charged_for_the_longest_chain_of_calls(wrap):
    """Four calls follow each other."""
    enough, short = (play(lambda _body: 100, wrap=wrap, limits={"wall_seconds": limit}) for limit in (450, 350))

    assert (enough.status, short.stop_reason) == ("passed", "wall_limit")
    assert len(enough.model_calls) > 10


@pytest.mark.parametrize("is_slowest", [False, True])
def test_a_call_that_fails_ends_the_episode_at_its_start_with_the_other_replies_recorded(is_slowest):
    def wait(body):
        time.sleep(0.03 * ((executor_of(body) == 1) == is_slowest))
        if executor_of(body) == 1:
            raise ContextOverflow("Too long.")

    trace = play(lambda _body: 1, wait)

    assert (trace.stop_reason, trace.end_time - trace.start_time) == ("context_overflow", 1)
    assert [call.node for call in trace.model_calls if call.reply is None] == ["executor1"]
    assert len(trace.model_calls) == 2 + SIZE
    assert dumped(trace) == dumped(replayed(trace))


def test_a_hung_attempt_costs_no_more_than_the_slowest_call_and_replays():
    has_gone_on = threading.Event()

    def wait(body):
        if executor_of(body) == 0 and len(body["messages"]) == 2:
            has_gone_on.wait(90)
            time.sleep(0.2)
        elif executor_of(body) and len(body["messages"]) > 2:
            has_gone_on.set()

    def timing_only_the_hung_call(model, _episode):
        """On a busy host, the others could be seen to take longer than they are charged."""

        def begin(request):
            return model.begin(request if request.node == "executor0" else replace(request, stopwatch=Stopwatch()))

        return SimpleNamespace(spec=model.spec, begin=begin)

    # Its latency is that of a quick second attempt, by when the others have moved the clock.
    trace = play(
        lambda body: 0.01 if executor_of(body) == 0 else 0.05, wait, timing_only_the_hung_call, time="measured"
    )

    assert next(call.sim_seconds for call in trace.model_calls if call.node == "executor0") == 0.051
    assert dumped(trace) == dumped(replayed(trace, time="measured"))


def test_measured_latencies_of_a_real_server_overlap_and_replay(server):
    meet = meeting(SIZE)
    server.answer = lambda body: (executor_of(body) is None or meet(), team_reply(body))[1]

    trace = run_team(LOOK, TEAM, served(server, name="m"), time="measured", retry_seconds=0)

    assert [each.outcome for each in trace.delegations] == ["answered"] * SIZE
    assert first_divergence(trace, replayed(trace, time="measured")) is None


def test_an_interrupted_episode_waits_for_no_reply():
    episodes, release = [], threading.Event()

    def wait(body):
        if executor_of(body) == 0:
            episodes[0].stop("infra_error", "Interrupted.")
            release.wait(90)

    def wrap(model, episode):
        episodes.append(episode)
        episode.scheduler.clean_ups.callback(release.set)
        return model

    trace = play(lambda _body: 1, wait, wrap)

    assert [call.error for call in trace.model_calls if call.node == "executor0"] == [UNANSWERED]


def test_arms_share_overlapping_calls_and_a_fork_overlaps_too(server, are, tmp_path):
    meet = meeting(SIZE)
    server.answer = lambda body: (executor_of(body) is None or meet(), team_reply(body))[1]
    team = str(write_json(tmp_path / "team.yaml", team_of(SIZE)))
    twins = [{"agent": team, "name": name} for name in ("first", "second")]
    task = write_json(tmp_path / "task.json", document(ask(), ANSWERED))
    usual = {"model": "m", "api_base": server.url, "judge": "exact", "time": "fixed", "retry_seconds": 0}

    rows = evaluate(task, agent=twins, concurrency=2, out="run", report=False, progress=False, **usual).rows

    assert [row.status for row in rows] == ["passed"] * 2
    assert len(server.requests) == rows[0].model_calls == sum(row.shared_replies for row in rows)
    assert are("replay", "run")[0] == 0
    assert are("fork", "run", "--arm", "first", "--at-step", 2, "--times", 1, "--passed-too", "--yes")[0] == 0
    assert '"passed":true' in (tmp_path / "run/forks/1/forks.jsonl").read_text()
