"""An A2A server on loopback, on the official SDK."""

import socket
import threading
from contextlib import contextmanager

import uvicorn


@contextmanager
def serving(app):
    """Yield the agent's name. Its card names another port, as the cards of agents in containers do."""
    listener = socket.create_server(("127.0.0.1", 0))
    server = uvicorn.Server(uvicorn.Config(app, log_config=None, ws="none", timeout_graceful_shutdown=1))
    thread = threading.Thread(target=server.run, args=([listener],), daemon=True)
    name = f"a2a:http://127.0.0.1:{listener.getsockname()[1]}"
    thread.start()
    try:
        yield name
    finally:
        server.should_exit = True
        thread.join()
