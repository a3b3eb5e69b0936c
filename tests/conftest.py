import os

import pytest
from hypothesis import settings

from tests.support.model_server import ModelServer

settings.register_profile("quick", derandomize=True, max_examples=60, deadline=None, database=None)
settings.load_profile("quick")


@pytest.fixture(autouse=True)
def _no_real_keys(monkeypatch):
    for name in [name for name in os.environ if name.endswith(("_API_KEY", "_API_BASE", "_BASE_URL"))]:
        monkeypatch.delenv(name)


@pytest.fixture
def server():
    with ModelServer() as running:
        yield running
