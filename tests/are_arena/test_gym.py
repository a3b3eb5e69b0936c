import json
import pickle
import threading

import gymnasium
import pytest
from gymnasium.utils.env_checker import check_env
from hypothesis import given, settings
from hypothesis import strategies as st

from are_arena import evaluate
from are_arena.gym import ScenarioEnv, UnscoredEpisode
from are_core.errors import InputError
from tests.support import by_rule
from tests.support.commands import EXAMPLES
from tests.support.model_server import Fault
from tests.support.scenarios import SAY, ask, call, document, expect, save, say, wait, write_json

TIME, ADAPTABILITY = (path.stem for path in EXAMPLES)
pytestmark = pytest.mark.filterwarnings("ignore:.*no augmentation block")


@pytest.fixture(scope="module")
def env():
    with ScenarioEnv(EXAMPLES, judge="exact") as opened:
        yield opened


def solve(env, task):
    """Yield what each step returns."""
    calls, text = by_rule.steps(task), None
    while env.trace.status is None:
        tool, arguments = calls.send(text)
        text, *rest = env.step({"tool": tool, "args": arguments})
        yield text, *rest


@pytest.mark.filterwarnings("error:.*WARN")
@pytest.mark.parametrize("noise", ["off", "high"])
def test_it_passes_gymnasiums_checker(noise):
    with gymnasium.make("are_arena.gym:AreArena-v1", sources=EXAMPLES, judge="exact", noise=noise) as made:
        check_env(made.unwrapped)


@pytest.mark.parametrize("scenario_id", [TIME, ADAPTABILITY])
def test_a_correct_policy_is_rewarded_at_the_end_and_needs_no_thread(env, scenario_id, monkeypatch):
    monkeypatch.setattr(threading.Thread, "start", lambda _thread: pytest.fail("a thread was started"))
    task, _ = env.reset(options={"scenario_id": scenario_id})

    *before, last = solve(env, task)

    assert {step[1:4] for step in before} == {(0.0, False, False)}
    assert (*last[1:4], last[4]["status"]) == (1.0, True, False, "passed")
    with pytest.raises(gymnasium.error.ResetNeeded):
        env.step(wait(1))


@pytest.mark.parametrize("noise", ["off", "medium"])
def test_the_same_calls_give_the_same_episode_as_a_run(noise, tmp_path):
    run = evaluate(EXAMPLES, model="oracle", time="fixed", seed=7, noise=noise, out=tmp_path / "run", report=False)
    env = ScenarioEnv(EXAMPLES, judge="exact", noise=noise)

    for trace in map(run.trace, run.rows):
        _, info = env.reset(seed=7, options={"scenario_id": trace.scenario_id})
        for model_call in trace.model_calls:
            for asked in trace.messages[model_call.reply].get("tool_calls", ()):
                env.step({"tool": asked["function"]["name"], "args": asked["function"]["arguments"]})

        assert (info["briefing"], info["tools"]) == (trace.messages[0]["content"], trace.toolsets[0])
        for field in ("tool_calls", "notifications"):
            ours, theirs = (
                [each.model_dump(exclude={"sequence"}) for each in getattr(source, field)]
                for source in (env.trace, trace)
            )
            assert ours == theirs


@pytest.mark.parametrize(
    ("scenario_id", "action", "stop_reason"),
    [(ADAPTABILITY, say("No."), "gate_failed"), (TIME, say("No."), "last_turn_closed"), (TIME, wait(9999), "duration")],
)
def test_a_scenarios_own_end_terminates(env, scenario_id, action, stop_reason):
    env.reset(options={"scenario_id": scenario_id})

    while not (step := env.step(action))[2]:
        assert "failure" not in step[4]

    assert (step[1], step[3], step[4]["stop_reason"]) == (0.0, False, stop_reason)
    assert step[4]["failure"]


def test_the_limit_truncates():
    env = ScenarioEnv(EXAMPLES[0], judge="exact", max_calls=2)
    env.reset()

    steps = [env.step(wait(0)) for _ in range(3)]

    assert [step[1:4] for step in steps] == [(0.0, False, False), (0.0, False, False), (0.0, False, True)]
    assert (steps[-1][4]["status"], len(env.trace.tool_calls)) == ("budget", 2)


def test_a_policys_mistakes_are_observations_and_a_callers_are_errors(env):
    env.reset()

    for action in (call("No__tool"), {"tool": SAY, "args": "{broken"}, call(SAY, content={1, 2})):
        assert env.step(action)[0].startswith("Error: ")
    for action in ("Hello.", {"tool": SAY, "arguments": {}}, {"args": {}}):
        with pytest.raises(InputError, match="an action should be"):
            env.step(action)
    with pytest.raises(InputError, match=f"Did you mean '{TIME}'"):
        env.reset(options={"scenario_id": TIME[:-1]})
    with pytest.raises(InputError, match="unknown setting 'model'"):
        ScenarioEnv(EXAMPLES, model="oracle")


def test_a_judge_that_fails_gives_no_reward_and_the_step_can_be_tried_again(tmp_path, server):
    file = write_json(tmp_path / "one.json", document(ask(), expect("done", SAY, content="It is done.")))
    env = ScenarioEnv(file, judge="judge-model", judge_api_base=server.url, retry_seconds=0)
    env.reset()
    before = env.snapshot()
    server.reply_with(Fault(500))

    with pytest.raises(UnscoredEpisode, match="judge_error"):
        env.step(say("All finished."))

    server.reply_with("[[Success]]")
    env.restore(before)
    assert env.step(say("All finished."))[1] == 1.0


def test_without_a_judge_it_says_what_that_means():
    with pytest.warns(UserWarning, match="no judge was chosen"):
        ScenarioEnv(EXAMPLES[0])


def test_a_snapshot_branches_and_travels(env):
    task, _ = env.reset(seed=3, options={"scenario_id": ADAPTABILITY})
    moments = [(env.snapshot(), step[0]) for step in solve(env, task)]
    finished = env.trace.tool_calls
    other = ScenarioEnv(EXAMPLES, judge="exact")
    snapshot, observation = pickle.loads(pickle.dumps(moments[2]))

    assert other.restore(snapshot)[0] == observation
    assert other.step(say("Too early."))[1:3] == (0.0, True)
    other.restore(snapshot)
    assert [other.step(call(each.tool, **each.arguments))[1] for each in finished[3:]] == [0.0, 0.0, 1.0]
    with pytest.raises(InputError, match="does not play as it did"):
        ScenarioEnv(EXAMPLES, judge="exact", noise="high").restore(snapshot)


@pytest.fixture(scope="module")
def noisy():
    return ScenarioEnv(EXAMPLES, judge="exact", noise="high")


ACTIONS = st.sampled_from(
    [wait(0), wait(20), save("loft"), call("Chats__send_message", user_id="leo", content="Hello."), call("No__tool")]
)


@settings(max_examples=20)
@given(st.integers(0, 1000), st.lists(ACTIONS, max_size=5), st.lists(ACTIONS, min_size=1, max_size=4))
def test_what_follows_a_restore_is_what_followed_the_snapshot(noisy, seed, before, after):
    noisy.reset(seed=seed)
    for action in before:
        noisy.step(action)
    snapshot = noisy.snapshot()
    first = [noisy.step(action) for action in after]

    noisy.restore(snapshot)

    assert [noisy.step(action) for action in after] == first


def test_seeds_reach_every_scenario_and_vectors_of_environments_work(env):
    assert {env.reset(seed=seed)[1]["scenario_id"] for seed in range(8)} == {TIME, ADAPTABILITY}

    vector = gymnasium.make_vec("are_arena.gym:AreArena-v1", 2, "sync", sources=EXAMPLES, judge="exact")
    vector.reset(seed=0)
    observations, _, terminated, _, _ = vector.step((call("SystemApp__get_current_time"), say("No.")))

    assert "current_weekday" in json.loads(observations[0])
    assert terminated.tolist() == [False, True]
