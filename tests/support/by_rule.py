"""Two of the example scenarios, solved with no model, from nothing but the task and what tools return.

Run as a program, it is an agent that uses MCP alone.
"""

import asyncio
import json
import os
from contextlib import asynccontextmanager

SAY = "AgentUserInterface__send_message_to_user"
WAIT = "SystemApp__wait_for_notification"


def steps(task):
    """Yield each call as (tool, arguments), and be sent the text that it gave."""
    return _order_cab() if "cab" in task else _move_lunch()


def _order_cab():
    while "chat-leo" not in (yield WAIT, {"timeout": 300}):
        pass
    yield WAIT, {"timeout": 118}
    places = {"start_location": "8 Quince Walk, Bristol", "end_location": "31 Foundry Row, Bristol"}
    yield "Cabs__order_ride", places | {"service_type": "Default"}
    yield SAY, {"content": "Ordered."}


def _move_lunch():
    def lunch(start, end):
        times = {"start_datetime": f"2026-03-12 {start}:00", "end_datetime": f"2026-03-12 {end}:00"}
        return "Calendar__add_calendar_event", {"title": "Lunch", "attendees": ["Priya Raman"]} | times

    booked = yield lunch("12:00", "13:00")
    yield "Chats__send_message", {"user_id": "priya", "content": "Lunch on Thursday at 12?"}
    if "chat-priya" in (yield SAY, {"content": "Invited"}):
        yield "Calendar__delete_calendar_event", {"event_id": json.loads(booked.splitlines()[0])}
        yield lunch("13:30", "14:30")
    yield SAY, {"content": "Moved."}


@asynccontextmanager
async def connect(url, token, **settings):
    import httpx2
    from mcp import Client
    from mcp.client.streamable_http import streamable_http_client

    async with (
        httpx2.AsyncClient(headers={"Authorization": f"Bearer {token}"}, timeout=60, trust_env=False) as http,
        Client(streamable_http_client(url, http_client=http), **settings) as client,
    ):
        yield client


async def solve(client, task):
    """Make the calls through an MCP client, and return the text of the last result."""
    remaining, text = steps(task), None
    while True:
        try:
            tool, arguments = remaining.send(text)
        except StopIteration:
            return text
        text = (await client.call_tool(tool, arguments)).content[0].text


async def _main():
    async with connect(os.environ["ARE_MCP_URL"], os.environ["ARE_MCP_TOKEN"]) as client:
        await client.list_tools()
        await solve(client, os.environ["ARE_TASK"])


if __name__ == "__main__":
    asyncio.run(_main())
