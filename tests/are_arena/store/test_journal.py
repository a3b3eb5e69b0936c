"""A reply is paid for once."""

import itertools
import random
import threading
import time
from pathlib import Path

import pytest

from are_arena import InputError, compare, evaluate, open_run
from are_arena.authoring import ScenarioBuilder
from are_core.errors import ContextOverflow, InfraError
from are_core.journal.database import Database
from are_core.journal.journal import Journal
from are_core.journal.model import EpisodeJournal, JournalledModel
from are_core.models.provider import ModelRequest, ModelSpec
from are_core.servers.real_model import CallPolicy, RealModel
from benchmarks.kills import kill_runs
from tests.support.model_server import Fault, completion
from tests.support.scenarios import SAY, ask, document, expect, write_json

PRICE = {"input_cost_per_token": 0.001, "output_cost_per_token": 0}  # $0.10 a call
TWINS = [{"agent": "react", "name": name} for name in ("first", "second")]
HELLO = ModelRequest([{"role": "user", "content": "Hello."}])


def step_of(body):
    return sum(message["role"] == "assistant" for message in body["messages"])


@pytest.fixture
def model(server):
    """Looks at the clock twice, with ids that no other reply has, and then answers."""
    numbers = itertools.count()

    def answer(body):
        call = {"id": f"call{next(numbers)}", "function": {"name": "SystemApp__get_current_time", "arguments": "{}"}}
        return {"role": "assistant", "tool_calls": [call]} if step_of(body) < 2 else "Done."

    server.answer = answer
    return answer


@pytest.fixture
def run(tmp_path, monkeypatch, server, model):
    monkeypatch.chdir(tmp_path)
    task = write_json(tmp_path / "task.json", document(ask(), expect("answer", SAY, content="Done.")))

    def run(source=task, **settings):
        usual = {"model": "m", "api_base": server.url, "parameters": PRICE, "judge": "exact", "concurrency": 1}
        return evaluate(source, **usual | {"out": "run", "retry_seconds": 0, "report": False} | settings)

    return run


def printed(run):
    return " ".join(str(run).split())


def test_kills_lose_no_episode_and_repeat_no_reply_that_was_seen(tmp_path):
    counts = kill_runs(tmp_path, kills=4, scenarios=3)

    assert (counts["kills"], counts["episodes"]) == (4, 6 * counts["runs"])


@pytest.mark.parametrize("fault", [Fault(503), Fault(429, "No credit is left.", code="insufficient_quota")])
def test_an_episode_goes_on_from_its_last_reply(run, server, model, fault):
    server.answer = lambda body: fault if step_of(body) == 2 else model(body)
    if fault.code:
        with pytest.raises(InputError, match="no quota"):
            run()
    else:
        assert run().rows[0].status == "infra_error"
    server.answer = model

    resumed = run()

    (row,) = resumed.rows
    assert (row.status, row.cost_usd, row.spent_usd, row.resumed_replies) == ("passed", 0.3, 0.1, 2)
    assert (len(server.requests), resumed.spent_usd) == (4, 0.3)
    spent = compare(resumed).arms[0].overall.spent
    assert (spent.cost_usd, spent.per_pass_usd, spent.tokens) == (0.3, 0.3, 360)


def test_calls_of_an_episode_without_a_row_count_as_spent(run, server):
    run(repeats=2)
    Path("run/results.jsonl").write_bytes(b"")

    killed = open_run("run")

    assert (killed.spent_usd, compare(killed).arms[0].overall.spent.cost_usd) == (0.6, 0.6)
    assert run(repeats=2, max_cost=0.5).rows == []
    assert [row.spent_usd for row in run(repeats=2).rows] == [0.3, 0.3]
    assert len(server.requests) == 6


@pytest.mark.parametrize("where", [{"concurrency": 1}, {"concurrency": 2}, {"concurrency": 2, "workers": 1}])
def test_arms_share_a_reply_and_keep_the_cost_and_time_that_they_would_have_had(run, server, model, where):
    server.answer = lambda body: time.sleep(0.1) or model(body)

    shared = run(agent=TWINS, **where)

    first, second = shared.rows
    assert (len(server.requests), shared.spent_usd, first.shared_replies + second.shared_replies) == (3, 0.3, 3)
    assert (first.cost_usd, second.cost_usd, first.sim_seconds) == (0.3, 0.3, second.sim_seconds)
    assert min(first.sim_seconds, first.wall_seconds, second.wall_seconds) >= 0.3
    assert "Spent: $0.3000. Without the journal, these episodes would have cost $0.6000." in printed(shared)
    comparison = compare(shared)
    assert any("Arms shared replies" in note for note in comparison.notes)
    assert [arm.overall.spent.per_pass_usd for arm in comparison.arms] == [0.3, 0.3]


@pytest.mark.parametrize("settings", [{"agent": TWINS, "share": False}, {"repeats": 2}])
def test_repeats_and_unshared_arms_have_samples_of_their_own(run, server, settings):
    assert [row.spent_usd for row in run(concurrency=2, **settings).rows] == [0.3, 0.3]
    assert len(server.requests) == 6


def test_an_arm_that_waits_for_a_call_that_fails_asks_for_itself(run, server, model):
    once = threading.Lock()
    server.answer = lambda body: time.sleep(0.2) or Fault(503) if once.acquire(blocking=False) else model(body)

    assert {row.status for row in run(agent=TWINS, concurrency=2).rows} == {"infra_error", "passed"}


def test_copies_and_a_second_asking_get_new_replies(tmp_path, server):
    journal = Journal(Database(tmp_path / "journal"))
    server.answer = lambda _body: str(len(server.requests))

    def replies(arm, *copies):
        episode = EpisodeJournal(journal.handle, ("task", "search", arm, 1), "scope", {})
        model = JournalledModel(RealModel(ModelSpec(name="m", api_base=server.url)), episode)
        return [model.complete(ModelRequest(HELLO.messages, copy=copy)).text for copy in copies]

    assert replies("first", "", "", "copy 1") == ["1", "2", "3"]
    assert replies("second", "copy 2", "copy 1", "", "", "") == ["4", "3", "1", "2", "5"]


def test_a_journalled_reply_is_charged_against_the_wall_limit(run, server, model, pauses):
    server.answer = lambda body: pauses.append(400) or model(body)
    run()

    (row,) = run(out="again", reuse="run", limits={"wall_seconds": 1000}).rows

    assert (row.stop_reason, len(server.requests)) == ("wall_limit", 3)


def test_reuse_pays_only_for_what_changed(run, server):
    earlier = run()
    content = Path("run/journal.sqlite").read_bytes()

    again = run(out="again", reuse="run", repeats=2)

    assert [(row.reused_replies, row.spent_usd, row.cost_usd) for row in again.rows] == [(3, 0, 0.3), (0, 0.3, 0.3)]
    assert again.trace(again.rows[0]).model_calls == earlier.trace(earlier.rows[0]).model_calls
    assert "Reused: 3 of 6 replies came from an earlier run, and were up to" in printed(again)
    assert Path("run/journal.sqlite").read_bytes() == content
    assert (run(out="third", reuse="again", repeats=2).spent_usd, len(server.requests)) == (0, 6)


@pytest.mark.parametrize(
    "change", [{"temperature": 1}, {"model": "other"}, {"seed": 1}, {"repairs": False}, {"truncation_check": False}]
)
def test_a_reply_from_other_settings_is_not_reused(run, change):
    run()

    assert run(out="again", reuse="run", **change).rows[0].reused_replies == 0


def test_reuse_of_a_folder_without_replies_says_so(run, tmp_path):
    with pytest.raises(InputError, match="is not a run's folder"):
        run(reuse=tmp_path)
    run(out="scripted", model="oracle", api_base=None, parameters=None)

    assert any("nothing can be reused" in warning for warning in run(reuse="scripted").record.warnings)


def test_replies_from_a_broken_set_up_are_not_served_again(run, server, model):
    def truncating(body):
        return completion(model(body), prompt_tokens=2048 if step_of(body) else 100)

    run(out="earlier", limits={"model_calls": 1})
    server.answer = truncating
    with pytest.raises(InputError, match="silently truncated"):
        run(reuse="earlier")
    assert open_run("run").spent_usd == 4.096
    server.answer = model

    (row,) = run(reuse="earlier").rows

    assert (row.status, row.spent_usd) == ("passed", 0.3)


def test_an_overflow_after_replayed_replies_is_still_the_agents(run, server):
    thought = 'Thought: Look.\nAction:\n{"action": "SystemApp__get_current_time", "action_input": {}}'
    server.reply_with(thought, Fault(400, "This model's maximum context length is 8192 tokens."))

    rows = run(agent=[arm | {"agent": "react-text"} for arm in TWINS]).rows

    assert [(row.stop_reason, row.shared_replies) for row in rows] == [("context_overflow", 0), ("context_overflow", 1)]


@pytest.mark.parametrize("overflows_first", [False, True])
@pytest.mark.parametrize(("position", "error"), [(0, InfraError), (1, ContextOverflow)])
def test_whose_fault_an_overflow_is_does_not_depend_on_which_reply_comes_first(
    tmp_path, server, position, error, overflows_first
):
    """Parallel branches and tasks share a model. Only the request that was made first is the set-up's to fit."""
    overflow = Fault(400, "This model's maximum context length is 8192 tokens.")
    server.answer = lambda body: overflow if body["messages"][0]["content"] == str(position) else "Done."
    episode = EpisodeJournal(Journal(Database(tmp_path / "journal")).handle, ("task", "search", "arm", 1), "scope", {})
    real = RealModel(ModelSpec(name="m", api_base=server.url), CallPolicy(first_request_must_fit=True))
    model = JournalledModel(real, episode)
    fetches = [model.begin(ModelRequest([{"role": "user", "content": text}])) for text in "01"]

    if not overflows_first:
        assert fetches[1 - position]().text == "Done."

    with pytest.raises(error):
        fetches[position]()


@pytest.mark.parametrize("failure", [Fault(503), "I cannot say."])
def test_a_judge_that_fails_at_a_gate_costs_no_agents_reply_again(run, server, failure):
    task = ScenarioBuilder("two_turns", tags=["Execution"])
    for text in ("Say hello.", "Say it again."):
        task.user(text)
        task.reply("Hello to you.")
    judged = {"judge": {"model": "judge", "api_base": server.url, "parameters": PRICE}}
    server.answer = lambda body: failure if body["model"] == "judge" else "Greetings."
    assert run(task, **judged).rows[0].status == "judge_error"
    server.answer = lambda body: "[[Success]]" if body["model"] == "judge" else "Greetings."

    resumed = run(task, **judged)

    unpaid = isinstance(failure, Fault)
    assert (resumed.rows[0].status, sum(body["model"] == "m" for body in server.requests)) == ("passed", 2)
    assert resumed.spent_usd == pytest.approx(0.1 * (len(server.requests) - unpaid))
    assert run(task, out="again", reuse="run", **judged).spent_usd == 0


def test_no_key_reaches_the_journal(run, server, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "key-of-this-test")
    server.answer = lambda _body: f"You sent {server.headers[-1]['authorization']}."

    assert run().spent_usd == 0.1
    assert b"key-of-this-test" not in Path("run/journal.sqlite").read_bytes()


def test_a_damaged_journal_costs_money_but_changes_no_score(run):
    run(repeats=2)
    journal = Path("run/journal.sqlite")
    sound, spent = journal.read_bytes(), []
    written = [at for at, byte in enumerate(sound) if byte]
    for seed in range(10):
        content, chance = bytearray(sound), random.Random(seed)
        for at in chance.sample(written, 1 + seed):
            content[at] ^= 1 << chance.randrange(8)
        journal.write_bytes(content)

        again = run(out=f"again{seed}", reuse="run", repeats=2)

        assert [(row.status, row.model_calls, row.cost_usd) for row in again.rows] == [("passed", 3, 0.3)] * 2
        spent.append(again.spent_usd)
    assert 0 < sum(spent) < 10 * 0.6


def test_equal_requests_keep_their_replies_whichever_is_answered_first(tmp_path, server):
    journal = Journal(Database(tmp_path / "journal"))
    server.answer = lambda _body: str(len(server.requests))

    def begun(arm):
        episode = EpisodeJournal(journal.handle, ("task", "search", arm, 1), "scope", {})
        model = JournalledModel(RealModel(ModelSpec(name="m", api_base=server.url)), episode)
        return [model.begin(HELLO) for _ in range(3)]

    assert [fetch().text for fetch in reversed(begun("first"))] == ["1", "2", "3"]
    assert [fetch().text for fetch in begun("second")] == ["3", "2", "1"]
