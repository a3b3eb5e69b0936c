import os

import pytest

from tests.support.hub_server import HubServer


@pytest.fixture
def hub(tmp_path, monkeypatch):
    """A Hub on this machine and an empty cache, for every process that the test starts."""
    server = HubServer()
    for name in [name for name in os.environ if name.startswith(("HF_", "HUGGING", "TRANSFORMERS_"))]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("HF_ENDPOINT", server.url)
    monkeypatch.setenv("HF_HOME", str(tmp_path / "hf"))
    monkeypatch.setenv("HF_HUB_DISABLE_TELEMETRY", "1")
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    yield server
    server.stop()
