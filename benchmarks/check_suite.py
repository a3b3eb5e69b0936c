"""Play the built-in suite with its reference solvers, the oracle and an idle agent.

    python benchmarks/check_suite.py --seed 0 --seed 1 [--subset mini] [--noise medium] [--player solver]

Solvers and the oracle must pass every scenario, and idle none. Exits with 1 otherwise.
"""

import argparse
import sys
import time
from collections import Counter

from adapters.registry import load_adapter
from are_arena.providers import open_provider
from are_core.episode.episode import Episode
from are_core.episode.play import play_alone
from are_core.episode.settings import EpisodeSettings
from are_core.models.provider import ModelSpec
from are_core.noise.noise import LEVELS
from are_core.scenario.loading import load_scenario
from are_core.scenario.scenario import Scenario
from are_core.trace.trace import Trace
from scenarios.suite import SUBSETS, documents, suite_digest
from scenarios.suite.solving import solve

EXPECTED = {"solver": "passed", "oracle": "passed", "idle": "failed"}


def play(player: str, scenario: Scenario, settings: EpisodeSettings) -> Trace:
    if player == "solver":
        return solve(scenario, settings)
    episode = Episode(scenario, settings, arm=player, repeat=1)
    return play_alone(episode, load_adapter("react"), open_provider(ModelSpec(name=player), episode))


def check(seed: int, subset: str, players: list[str], settings: EpisodeSettings) -> bool:
    started = time.process_time()
    digest = suite_digest(seed)
    print(f"seed {seed}: digest {digest}, in {time.process_time() - started:.1f} s of CPU with the universes")
    passed, most_calls, is_sound = Counter[str](), 0, True
    for document in documents(subset, seed):
        scenario = load_scenario(document)
        for player in players:
            trace = play(player, scenario, settings)
            passed[player] += trace.status == "passed"
            if player == "solver":
                most_calls = max(most_calls, len(trace.model_calls))
            if trace.status != EXPECTED[player]:
                is_sound = False
                failure = trace.verdict and trace.verdict.failure
                print(f"  {scenario.id}: {player} {trace.status}: {failure.message if failure else trace.stop_detail}")
    print(*(f"  {player} passed {passed[player]} of {len(SUBSETS[subset])}" for player in players), sep="\n")
    if "solver" in players:
        print(f"  the longest solution took {most_calls} steps", flush=True)
    return is_sound


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--seed", type=int, action="append")
    parser.add_argument("--subset", choices=SUBSETS, default="all")
    parser.add_argument("--noise", choices=LEVELS)
    parser.add_argument("--player", choices=EXPECTED, action="append")
    options = parser.parse_args()
    settings = EpisodeSettings(time="fixed", noise=options.noise)
    results = [check(seed, options.subset, options.player or list(EXPECTED), settings) for seed in options.seed or [0]]
    sys.exit(0 if all(results) else 1)


if __name__ == "__main__":
    main()
