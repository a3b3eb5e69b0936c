"""Play the composed suite with its reference solver, the oracle and an idle agent, and describe its tasks.

    python benchmarks/check_composed.py --seed 0 --seed 1 [--level 5] [--subset mini] [--noise medium] [--player none]

The solver and the oracle must pass every scenario, and idle none. Exits with 1 otherwise.
"""

import argparse
import sys
import time
from collections import Counter
from statistics import mean, median

from check_suite import EXPECTED, play

from are_core.episode.settings import EpisodeSettings
from are_core.noise.noise import LEVELS as NOISE_LEVELS
from are_core.scenario.loading import load_scenario
from are_core.scenario.scenario import CAPABILITIES, Scenario
from scenarios.composed import DEFAULT_LEVEL, LEVELS, SUBSETS, suite_digest
from scenarios.composed.solving import solve
from scenarios.composed.tasks import Slot, draw_task
from scenarios.composed.world.setting import setting
from scenarios.universe.generate import UNIVERSE_COUNT

GAIA2_EXECUTION_TASKS = 109


def write_tools(scenario: Scenario) -> frozenset[str]:
    expected = (event.tool for event in scenario.events.values() if event.kind == "oracle")
    return frozenset(tool.key for tool in expected if not tool.speaks_to_user)


def check(seed: int, level: int, options: argparse.Namespace) -> bool:
    started = time.process_time()
    print(f"seed {seed}, level {level}: digest {suite_digest(seed, level)[:12]}, {time.process_time() - started:.2f} s")
    for number in range(UNIVERSE_COUNT):
        setting(seed, number)
    settings = EpisodeSettings(time="fixed", noise=options.noise)
    players = [each for each in options.player or EXPECTED if each != "none"]
    passed, most_calls, is_sound = Counter[str](), 0, True
    seconds, clusters, tool_sets = [], set(), []
    difficulties = {capability: [] for capability in CAPABILITIES}
    for slot in (Slot(seed, level, position) for position in SUBSETS[options.subset]):
        started = time.process_time()
        task = draw_task(slot)
        document = task.script.to_document(slot.id)
        seconds.append(time.process_time() - started)
        scenario = load_scenario(document)
        clusters.add(scenario.cluster)
        difficulties[slot.capability].append(scenario.difficulty)
        tool_sets += [write_tools(scenario)] if slot.capability == "execution" else []
        for player in players:
            if player == "solver":
                trace = solve(scenario, task.program, settings, options.seconds_per_call)
                most_calls = max(most_calls, len(trace.model_calls))
            else:
                trace = play(player, scenario, settings)
            passed[player] += trace.status == "passed"
            if trace.status != EXPECTED[player]:
                is_sound = False
                failure = trace.verdict and trace.verdict.failure
                print(f"  {slot.id}: {player} {trace.status}: {trace.stop_detail or ''} {failure and failure.message}")
    for player in players:
        print(f"  {player} passed {passed[player]} of {len(seconds)}")
    if "solver" in players:
        print(f"  the longest solution took {most_calls} steps")
    print(f"  CPU for a task: mean {1000 * mean(seconds):.0f} ms, median {1000 * median(seconds):.0f} ms")
    sample = tool_sets[:GAIA2_EXECUTION_TASKS]
    print(f"  {len(clusters)} clusters; {len(set(sample))} sets of write tools in {len(sample)} Execution tasks")
    for capability, tasks in ((name, each) for name, each in difficulties.items() if each):
        hops, reading = [each.hops for each in tasks], [each.reading_tokens for each in tasks]
        print(
            f"  {capability:12}  hops {min(hops)} to {max(hops)}, median writes {median(t.writes for t in tasks):g}, "
            f"mean apps {mean(t.apps for t in tasks):.1f}, reading {min(reading):,} to {max(reading):,} "
            f"(median {median(reading):,.0f})",
            flush=True,
        )
    return is_sound


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--seed", type=int, action="append")
    parser.add_argument("--level", type=int, choices=LEVELS, action="append")
    parser.add_argument("--subset", choices=SUBSETS, default="all")
    parser.add_argument("--noise", choices=NOISE_LEVELS)
    parser.add_argument("--player", choices=[*EXPECTED, "none"], action="append")
    parser.add_argument("--seconds-per-call", type=int, default=3, help="The solver's pace, in simulated time.")
    options = parser.parse_args()
    results = [
        check(seed, level, options) for seed in options.seed or [0] for level in options.level or [DEFAULT_LEVEL]
    ]
    sys.exit(0 if all(results) else 1)


if __name__ == "__main__":
    main()
