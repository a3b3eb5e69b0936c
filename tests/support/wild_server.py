"""An MCP server with odd names, schemas and manners. It speaks the protocol by hand, so that it starts at once."""

import json
import os
import subprocess
import sys
import time
from pathlib import Path

NODE = {"type": "object", "properties": {"child": {"$ref": "#/$defs/node"}, "tags": {"type": "array"}}}
WILD = {
    "type": "object",
    "$defs": {"node": NODE},
    "properties": {
        "from": {"type": ["string", "null"]},
        "page-size": {"anyOf": [{"type": "integer"}, {"type": "string"}]},
        "tree": {"$ref": "#/$defs/node"},
        "self": True,
        "config": {"type": "array", "items": [{"type": "string"}]},
    },
    "required": ["from", "absent"],
}
BARE = {"type": "object"}
TOOLS = [
    {"name": "notes.echo-all", "inputSchema": WILD},
    {"name": "peek", "description": "Look.", "inputSchema": BARE, "annotations": {"readOnlyHint": True}},
    *({"name": name, "inputSchema": BARE} for name in ("1st " + "very " * 20, "a-b", "a_b", "picture", "environment")),
    *({"name": name, "inputSchema": BARE} for name in ("refuse", "protocol_error", "die", "hang")),
]


def run(name, arguments):
    if name == "die":
        sys.exit("The disk is on fire.")
    if name == "hang":
        Path("hanging").touch()
        time.sleep(600)
    if name == "protocol_error":
        return {"error": {"code": -32602, "message": "Bad parameters."}}
    answer = dict(os.environ) if name == "environment" else {"name": name, "arguments": arguments}
    content = [{"type": "text", "text": "No." if name == "refuse" else json.dumps(answer)}]
    if name == "picture":
        content = [{"type": "image", "mimeType": "image/png", "data": arguments["data"]}]
    return {"result": {"content": content, "isError": name == "refuse"}}


def respond(method, params):
    if method == "initialize":
        about = {"capabilities": {"tools": {}}, "serverInfo": {"name": "wild", "version": "1"}}
        return {"result": {"protocolVersion": "2025-06-18", **about}}
    if method == "tools/list":
        return {"result": {"tools": TOOLS[2:]} if params.get("cursor") else {"tools": TOOLS[:2], "nextCursor": "more"}}
    if method == "tools/call":
        return run(params["name"], params.get("arguments", {}))
    return {"error": {"code": -32601, "message": "Unknown method."}}


if __name__ == "__main__":
    child = subprocess.Popen([sys.executable, "-c", "import time; time.sleep(600)"], start_new_session=True)
    with Path("pids").open("a", encoding="utf-8") as pids:
        print(os.getpid(), child.pid, file=pids)
    print("Starting up, on the wrong stream.", flush=True)
    for request in map(json.loads, sys.stdin):
        if "id" in request:
            answer = respond(request["method"], request.get("params") or {})
            print(json.dumps({"jsonrpc": "2.0", "id": request["id"], **answer}), flush=True)
