import random
from functools import reduce
from itertools import combinations
from operator import or_

import pytest

from are_core.facts.matching import fact_objection
from scenarios.composed.language.choices import Budget, Choice
from scenarios.composed.language.combinations import closest_sum, greedy_sum, greedy_union, widest_union
from scenarios.composed.levels import LEVELS
from scenarios.composed.world.tables import Reading
from tests.scenarios.composed.samples import scenario_at, slots, tables, task_at


def only_best(candidates, worth):
    worths = {each: worth(each) for each in candidates}
    best = [each for each in worths if worths[each] == max(worths.values())]
    return list(best[0]) if len(best) == 1 else []


@pytest.mark.parametrize("seed", range(3))
def test_the_closest_sum_is_the_one_that_trying_everything_finds(seed):
    dice, found = random.Random(seed), []
    for _ in range(40):
        amounts = tuple(dice.randint(1, 60) * 5 for _ in range(dice.randint(0, 7)))
        limit = dice.randint(0, sum(amounts) + 5)
        everything = (each for size in range(8) for each in combinations(range(len(amounts)), size))
        totals = {each: total for each in everything if (total := sum(amounts[n] for n in each)) <= limit}
        found.append(closest_sum(amounts, limit))
        assert found[-1] == only_best(totals, totals.get)
        assert tuple(greedy_sum(amounts, limit)) in totals
    assert any(found) and not all(found)


@pytest.mark.parametrize("seed", range(3))
def test_the_widest_union_is_the_one_that_trying_everything_finds(seed):
    dice, found = random.Random(seed), []
    for _ in range(40):
        sets, count = tuple(dice.getrandbits(24) & dice.getrandbits(24) for _ in range(9)), dice.randint(1, 4)
        sizes = {each: reduce(or_, (sets[n] for n in each)).bit_count() for each in combinations(range(9), count)}
        found.append(widest_union(sets, count))
        assert found[-1] == only_best(sizes, sizes.get)
        assert tuple(greedy_union(sets, count)) in sizes
    assert any(found) and not all(found)


@pytest.mark.parametrize(("level", "shapes"), [(3, []), (4, ["budget"]), (5, ["budget", "cover"])])
def test_the_top_levels_turn_on_best_combinations(level, shapes):
    for slot in slots(level)[:5]:
        operators = [each for selection in task_at(slot).program.selections for each in selection.chain.operators]
        assert sorted(each.shape for each in operators if isinstance(each, Choice)) == shapes


@pytest.mark.parametrize(
    "layout",
    [
        "(a) {}\n(b) {}",
        "a) {}; b) {}",
        "A: {}, B: {}",
        "**a.** The total is {}.\n**b.** That comes to {}.",
        "| a | {} |\n| b | {} |",
    ],
)
def test_right_figures_under_the_wrong_letters_fail(layout):
    reply = next(event for event in scenario_at(slots(4, "search")[0]).events.values() if event.closes_turn)
    [check] = reply.fact_checks
    first, second, *rest = (fact[0] for fact in check.must_affirm)
    others = "".join(f"\n({letter}) {figure}" for letter, figure in zip("cdefgh", rest, strict=False))
    assert fact_objection(check, layout.format(first, second) + others) is None
    assert fact_objection(check, f"For (a) and (b) I get {first} and {second}.{others}") is None
    assert "must not" in fact_objection(check, layout.format(second, first) + others)


def test_the_budgets_of_the_top_level_take_turns_and_have_the_sizes_that_it_states():
    pools = {slot: LEVELS[5].budgets[slot.draw % 3] for slot in slots(5, "search")[:3]}
    assert len(set(pools.values())) == 3
    for slot, pool in pools.items():
        [(candidates, chosen)] = (
            each.chain.trail(tables())[position - 1 : position + 1]
            for each in task_at(slot).program.selections
            for position, operator in enumerate(each.chain.operators)
            if isinstance(operator, Budget)
        )
        fewest, most = pool.records or (2 * pool.sizes[1], 24)
        assert fewest <= len(candidates) <= most
        assert pool.sizes[0] <= len(chosen) <= pool.sizes[1]


@pytest.mark.parametrize("level", [3, 5])
def test_a_chains_reading_is_all_that_selecting_looks_at(level):
    for slot in slots(level)[:5]:
        for selection in task_at(slot).program.selections:
            selection.chain.select(tables().noting(noted := Reading()))
            assert selection.chain.reading(tables()) == noted
