"""What the tests' commands are written with: the standard library alone, so that they start quickly."""

import json
import os
from http.client import HTTPConnection
from urllib.parse import urlsplit

env = os.environ


def post(url, body, token=None, timeout=60):
    """Return the status and the text of the response."""
    parts = urlsplit(url)
    connection = HTTPConnection(parts.netloc, timeout=timeout)
    headers = {
        "Authorization": f"Bearer {token or env['ARE_MCP_TOKEN']}",
        "Content-Type": "application/json",
        "Accept": "application/json, text/event-stream",
    }
    try:
        connection.request("POST", parts.path, json.dumps(body), headers)
        response = connection.getresponse()
        return response.status, response.read().decode()
    finally:
        connection.close()


def mcp(method, **params):
    request = {"jsonrpc": "2.0", "id": 1, "method": method, "params": params}
    return json.loads(post(env["ARE_MCP_URL"], request)[1])["result"]


def call(name, /, **arguments):
    return mcp("tools/call", name=name, arguments=arguments)["content"][0]["text"]


def think(messages, timeout=60, **fields):
    url = f"{env['OPENAI_BASE_URL']}/chat/completions"
    return json.loads(post(url, {"messages": messages, **fields}, env["OPENAI_API_KEY"], timeout)[1])["choices"][0][
        "message"
    ]


def carry_out(tool_call):
    text = call(tool_call["function"]["name"], **json.loads(tool_call["function"]["arguments"]))
    return {"role": "tool", "tool_call_id": tool_call["id"], "content": text}


def loop(each=map, **fields):
    """The usual loop of an OpenAI-style agent, which knows nothing of the briefing."""
    tools = [
        {
            "type": "function",
            "function": {"name": tool["name"], "description": tool["description"], "parameters": tool["inputSchema"]},
        }
        for tool in mcp("tools/list")["tools"]
    ]
    messages = [{"role": "user", "content": env["ARE_TASK"]}]
    while (reply := think(messages, tools=tools, **fields)).get("tool_calls"):
        messages += [reply, *each(carry_out, reply["tool_calls"])]
    print(reply["content"])
