"""Time the fact checks on long, repetitive replies, such as a model writes when it is stuck in a loop.

    python benchmarks/fact_check_time.py [--length 48000]

Each reply is timed at a quarter of the length too. Linear work takes 4 times as long, and quadratic work 16 times.
Exits with 1 if any takes more than 8 times as long.
"""

import argparse
import sys
import time

from are_core.facts.matching import fact_objection
from scenarios.authoring.builder import facts

UNITS = (
    *("1", "0", "1 ", "111 ", "1,", "11,", "111,", "1.", "111.", "111'", "1-", "1:", "1/", "1a", "$1", "\u0661"),
    *("a", "a.", "a-", "a@", "a@a-", "a, ", "-", ".", " ", "\n", " \n", "?", "\u0316\u0301", "\u738b", "a:\n", "\n- a"),
    *("one ", "a thousand ", "not a ", "1 or ", "Ada Bob ", "11:15 ", "21 oct ", "1. a\n", "anything else "),
)
ADA = {"person": "Ada Reed"}
CHECK = facts(
    must_say=[["a", "1", "2025-10-21 15:00", "+44 7700 900100"]],
    must_affirm=[["a", "1", "11:15", ADA]],
    must_not_contradict=["2025-10-21", "15:00", ADA],
    no_rival_values=True,
    conveys="obstacle",
    addressed_to="Ada Reed",
)
TOO_QUICK_TO_COMPARE_SECONDS = 0.1


def cpu_seconds(unit: str, length: int) -> float:
    started = time.process_time()
    fact_objection(CHECK, unit * (length // len(unit)) + "x a?")
    return time.process_time() - started


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--length", type=int, default=48_000)
    length, is_linear = parser.parse_args().length, True
    cpu_seconds("a ", 2)  # Compiles the patterns.
    for unit in UNITS:
        short, long = cpu_seconds(unit, length // 4), cpu_seconds(unit, length)
        print(f"{unit!a:18} {long:5.2f} s, {long / short:4.1f} times as long", flush=True)
        is_linear &= long < max(8 * short, TOO_QUICK_TO_COMPARE_SECONDS)
    sys.exit(0 if is_linear else 1)


if __name__ == "__main__":
    main()
