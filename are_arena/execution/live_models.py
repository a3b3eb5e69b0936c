"""The models that a run names, behind its journal of replies."""

from dataclasses import dataclass, field
from functools import cache, partial
from pathlib import Path
from tempfile import TemporaryDirectory

from agent2agent.topology import Topology
from are_arena.providers import Providers
from are_arena.store.run_folder import JUDGE_CACHE_FILE
from are_core.episode.episode import Episode
from are_core.episode.providers import HABITS_FILE, open_judge
from are_core.episode.settings import EpisodeSettings
from are_core.journal.database import EpisodeKey
from are_core.journal.link import Send
from are_core.journal.model import EpisodeJournal, JournalledModel, server_variables
from are_core.models.provider import ProviderFactory
from are_core.servers.habits import ServerHabits
from are_core.verifier.judge import Judge

_scratch_folder = cache(lambda: TemporaryDirectory())


@dataclass(frozen=True)
class LiveModels:
    """The `ModelSource` of one episode of a run.

    Attributes:
        servers: Read in the run's own process, since an agent may change the environment of its worker.
    """

    run_folder: Path
    journal: Send
    episode: EpisodeKey
    servers: dict[str, str] = field(default_factory=server_variables)

    def judge(self, settings: EpisodeSettings) -> Judge | None:
        # The scope is the whole run, because the same text gets the same verdict in every episode.
        journal = EpisodeJournal(self.journal, self.episode, "judge", self.servers, is_judge=True)
        return open_judge(settings, self._folder / JUDGE_CACHE_FILE, partial(JournalledModel, journal=journal))

    def providers(self, episode: Episode, topology: Topology | None) -> ProviderFactory:
        scenario_id, capability, _arm, repeat = self.episode
        journal = EpisodeJournal(
            self.journal,
            self.episode,
            [scenario_id, capability, repeat, episode.settings.seed],
            self.servers,
            has_ended=lambda: episode.open_calls.are_abandoned,
        )
        habits = ServerHabits(self._folder / HABITS_FILE)
        return Providers(episode, topology, habits, partial(JournalledModel, journal=journal))

    @property
    def _folder(self) -> Path:
        """Another machine of a cluster lacks the run's folder."""
        return self.run_folder if self.run_folder.is_dir() else Path(_scratch_folder().name)
