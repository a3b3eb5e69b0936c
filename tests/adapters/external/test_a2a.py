"""What an agent behind the A2A protocol is sent, and what its answers mean."""

import asyncio
import socket
from contextlib import contextmanager

import pytest
from a2a.helpers import get_data_parts, new_task_from_user_message, new_text_message, new_text_part
from a2a.server.agent_execution import AgentExecutor
from a2a.server.request_handlers import DefaultRequestHandler
from a2a.server.routes import create_agent_card_routes, create_jsonrpc_routes
from a2a.server.tasks import InMemoryTaskStore, TaskUpdater
from a2a.types import AgentCard, AgentInterface
from starlette.applications import Starlette

from adapters.registry import load_adapter, runs_foreign_code
from are_arena import evaluate
from are_core.errors import InputError
from tests.support.a2a_server import serving
from tests.support.bare_client import post
from tests.support.commands import EXAMPLES, eventually
from tests.support.episodes import run, writes
from tests.support.scenarios import SAY, ask, expect, expect_save, scenario, tom_writes

ONE_TURN = scenario(expect("first", SAY, content="One."))
TWO_TURNS = scenario(
    expect("first", SAY, content="One."),
    ask("more", "first", 10, "Again."),
    expect("second", SAY, "more", content="Two."),
)


class Remote(AgentExecutor):
    """Hands each message to `work(task, episode, number)`, where `task` is a `TaskUpdater`."""

    def __init__(self, work):
        self.work, self.received, self.cancelled = work, [], []
        self.is_polled = asyncio.Event()

    async def execute(self, context, event_queue):
        self.received.append(context)
        if self.work is None:
            await event_queue.enqueue_event(new_text_message(["One.", "Two."][len(self.received) - 1]))
            return
        if context.current_task is None:
            await event_queue.enqueue_event(new_task_from_user_message(context.message))
        (episode,) = get_data_parts(context.message.parts)
        await self.work(TaskUpdater(event_queue, context.task_id, context.context_id), episode, len(self.received))

    async def cancel(self, context, event_queue):
        self.cancelled.append(context.task_id)
        await TaskUpdater(event_queue, context.task_id, context.context_id).cancel()


class Handler(DefaultRequestHandler):
    async def on_get_task(self, params, context):
        self.agent_executor.is_polled.set()
        return await super().on_get_task(params, context)


@contextmanager
def agent_that(work, version="1.0"):
    remote = Remote(work)
    interface = AgentInterface(url="/rpc", protocol_binding="JSONRPC", protocol_version=version)
    card = AgentCard(name="Remote", description="For tests.", version="1", supported_interfaces=[interface])
    routes = create_jsonrpc_routes(Handler(remote, InMemoryTaskStore(), card), "/rpc", None, True)
    with serving(Starlette(routes=[*create_agent_card_routes(card), *routes]), card) as remote.name:
        yield remote


def said(task, text):
    return task.new_agent_message([new_text_part(text)])


async def call(episode, name, **arguments):
    request = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": {"name": name, "arguments": arguments}}
    return await asyncio.to_thread(post, episode["mcp_url"], request, episode["token"])


async def by_artifact(task, _episode, number):
    await asyncio.sleep(0.05)
    await task.add_artifact([new_text_part(["One", "Two"][(number - 1) % 2]), new_text_part(".")])
    await task.complete(said(task, "Finished."))


async def by_asking(task, _episode, number):
    await asyncio.sleep(0.05)
    await (task.requires_input(said(task, "One.")) if number == 1 else task.complete(said(task, "Two.")))


@pytest.mark.parametrize("version", ["1.0", "0.3"])
@pytest.mark.parametrize(("work", "tasks"), [(None, 2), (by_artifact, 2), (by_asking, 1)])
def test_each_kind_of_answer_reaches_the_user_and_a_later_turn_keeps_the_context(work, tasks, version):
    with agent_that(work, version) as remote:
        trace = run(TWO_TURNS, "idle", remote.name)

    first, second = remote.received
    assert (trace.status, [text for _, _, text in writes(trace)]) == ("passed", ["One.", "Two."])
    assert (first.context_id, len({first.task_id, second.task_id})) == (second.context_id, tasks)
    assert second.get_user_input().endswith("Again.")


def test_episodes_share_no_context_or_token_and_a_token_ends_with_its_episode():
    with agent_that(by_artifact) as remote:
        for _ in range(2):
            run(TWO_TURNS, "idle", remote.name)

    episodes = [get_data_parts(each.message.parts)[0] for each in remote.received]
    assert len({each.context_id for each in remote.received}) == len({each["token"] for each in episodes}) == 2
    origin = episodes[0]["anthropic_base_url"]
    assert origin.startswith("http://127.0.0.1:")
    assert (episodes[0]["openai_base_url"], episodes[0]["gemini_base_url"]) == (f"{origin}/v1", origin)
    assert post(episodes[0]["mcp_url"], {}, episodes[0]["token"])[0] == 401


def test_a_notification_is_a_new_task_and_the_servers_listen_where_the_user_says():
    async def work(task, episode, number):
        if number == 2:
            assert episode["mcp_url"].startswith("http://localhost:")
            await call(episode, "RentAFlat__save_apartment", apartment_id="attic")
        await task.complete()

    with agent_that(work) as remote:
        adapter = load_adapter(remote.name, {"listen": "localhost"})
        trace = run(scenario(tom_writes(), expect_save("attic", "attic", "tom")), "idle", adapter)

    assert (trace.status, trace.unmetered) == ("passed", True)
    assert "Chats: New message" in remote.received[1].get_user_input()


def test_a_failed_task_is_the_agents_error_and_no_token_is_stored(monkeypatch):
    monkeypatch.setenv("AGENT_PASS", "open-sesame")

    async def work(task, episode, _number):
        await task.failed(said(task, f"No luck with {episode['token']} or open-sesame."))

    with agent_that(work) as remote:
        trace = run(ONE_TURN, "idle", load_adapter(remote.name, {"token_env": "AGENT_PASS"}))

    assert remote.received[0].call_context.state["headers"]["authorization"] == "Bearer open-sesame"
    assert trace.status == "agent_error"
    assert trace.stop_detail.endswith("its task ended as failed. No luck with [redacted] or [redacted].")
    assert b"open-sesame" not in trace.to_json()


def test_a_task_that_outlasts_the_episode_is_cancelled():
    async def work(_task, episode, _number):
        await remote.is_polled.wait()  # By then, the client knows which task to cancel.
        await call(episode, SAY, content="One.")
        await asyncio.sleep(600)

    with agent_that(work) as remote:
        trace = run(ONE_TURN, "idle", remote.name)
        eventually(lambda: remote.cancelled)

    assert (trace.status, remote.cancelled) == ("passed", [remote.received[0].task_id])


def test_an_agent_that_cannot_be_reached_is_not_scored(tmp_path):
    with socket.socket() as unused, serving(Starlette()) as without_card:
        unused.bind(("127.0.0.1", 0))
        agents = [f"a2a:http://127.0.0.1:{unused.getsockname()[1]}/card.json", without_card]
        rows = evaluate(EXAMPLES[0], agent=agents, out=tmp_path / "run", report=False).rows

    assert [(row.status, row.passed) for row in rows] == [("infra_error", None)] * 2
    assert all("cannot be reached" in row.failure.message for row in rows)


@pytest.mark.parametrize(
    ("agent", "options", "message"),
    [
        ("a2a:", {}, "has no URL"),
        ("a2a:localhost:9999", {}, "Write it as in a2a:http://"),
        ("a2a:http://me:hush@localhost", {}, r"^the URL of an a2a: agent is stored"),
        ("a2a:http://agent.invalid", {}, "--listen ADDRESS"),
        ("a2a:http://localhost", {"listen": "0.0.0.0"}, "one that they can connect to"),
        ("a2a:http://localhost", {"lisen": "localhost"}, "Did you mean 'listen'"),
        ("a2a:http://localhost", {"token_env": "hush"}, "token_env should name"),
    ],
)
def test_what_cannot_work_is_refused_before_the_run(agent, options, message):
    with pytest.raises(InputError, match=message) as refused:
        load_adapter(agent, options)

    assert "hush" not in str(refused.value)


def test_a_users_module_named_a2a_is_still_a_factory():
    assert runs_foreign_code("a2a:build")
    assert not runs_foreign_code("A2A:http://localhost/agent.py")
