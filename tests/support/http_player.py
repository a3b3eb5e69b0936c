"""Playing the contract's cases through litellm and a loopback server."""

from adapters.registry import load_adapter
from are_arena.contract.player import Player
from are_arena.providers import open_provider
from tests.support.episodes import served


class HttpPlayer(Player):
    """Checks the requests as the server received them."""

    def __init__(self, agent, server):
        super().__init__(load_adapter(agent))
        self.server = server

    def open_model(self, steps, episode):
        self.server.requests.clear()
        self.server.play([[entry.model_dump() for entry in step] for step in steps])
        return open_provider(served(self.server), episode)

    def requests_of(self, trace):
        return [body["messages"] for body in self.server.requests]
