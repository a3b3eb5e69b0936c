"""An A2A server on loopback, on the official SDK."""

import socket
import threading
from contextlib import contextmanager
from urllib.parse import urlsplit

import uvicorn


@contextmanager
def serving(app, card=None):
    """Yield the agent's name. Its card is made to name a port where nothing listens, as those in containers do."""
    with socket.create_server(("127.0.0.1", 0)) as listener, socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        for interface in card.supported_interfaces if card else ():
            interface.url = f"http://127.0.0.1:{unused.getsockname()[1]}{urlsplit(interface.url).path}"
        server = uvicorn.Server(uvicorn.Config(app, log_config=None, ws="none", timeout_graceful_shutdown=1))
        thread = threading.Thread(target=server.run, args=([listener],), daemon=True)
        thread.start()
        try:
            yield f"a2a:http://127.0.0.1:{listener.getsockname()[1]}"
        finally:
            server.should_exit = True
            thread.join()
