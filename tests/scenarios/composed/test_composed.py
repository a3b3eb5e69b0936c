import difflib
import hashlib
import json
import os
import subprocess
import sys
from collections import Counter
from statistics import mean, median

import orjson
import pytest

from are_arena.planning.sources import SourceOptions, open_source
from are_core.errors import InputError
from are_core.facts.matching import fact_objection
from are_core.scenario.loading import Document, load_scenario
from scenarios.composed import LEVELS, SUBSETS, SUITE_VERSION, documents, suite_digest
from scenarios.composed.tasks import TWINNED, Slot
from tests.scenarios.composed.samples import messages_from_user, scenario_at, slots, task_at

# Scores of different suites cannot be compared. If the content has to change, raise SUITE_VERSION and add its digests.
DIGESTS = {"1": "6b57602c0a45622fe8c284ddda1f9b88041c8c64bd32e6149ddb822aedd90300"}
SAMPLE_DIGESTS = {"1": "33cfc6c67c9cd8ef061eea237bf2de8e3df470d5192ae8b2a5492a6883cbd4a0"}


def difficulties(level, subset, count=16):
    return [task_at(slot).script.difficulty for slot in slots(level, subset)[:count]]


def test_the_digest_is_pinned_in_any_process():
    code = "from scenarios.composed import suite_digest; print(suite_digest(0, 3))"
    environment = os.environ | {"PYTHONHASHSEED": "random", "TZ": "Asia/Kathmandu"}
    environment["PYTHONPATH"] = os.pathsep.join(sys.path)
    printed = subprocess.run([sys.executable, "-c", code], env=environment, capture_output=True, text=True, check=True)
    assert printed.stdout.strip() == DIGESTS[SUITE_VERSION]


def test_a_wider_sample_than_the_digest_covers_is_pinned():
    sample = [slot for level in LEVELS for slot in slots(level)[: 80 if level in (1, 3) else 5]]
    outlines = orjson.dumps([task_at(slot).script.outline() for slot in sample])
    assert hashlib.sha256(outlines).hexdigest() == SAMPLE_DIGESTS[SUITE_VERSION]


def test_levels_and_seeds_differ_in_their_ids_and_digests():
    assert len({Slot(seed, level, n).id for seed in (0, 1) for level in LEVELS for n in SUBSETS["all"]}) == 8000
    assert suite_digest(0, 1) != suite_digest(0, 2)


def test_a_scenario_is_the_same_in_every_subset_and_states_its_difficulty():
    document = next(documents("smoke", 0, 2))
    assert next(documents("execution", 0, 2)) == document
    scenario = load_scenario(document)
    assert (scenario.id, scenario.capability) == ("composed-s0-l2-execution-001", "execution")
    writes = [each.tool for each in scenario.events.values() if each.kind == "oracle" and not each.closes_turn]
    difficulty = scenario.difficulty
    assert (difficulty.level, difficulty.writes, difficulty.apps) == (
        2,
        len(writes),
        len({each.app for each in writes}),
    )


def test_a_difficulty_that_makes_no_sense_is_refused_with_its_place():
    stored = orjson.loads(next(documents("smoke", 0, 1)).content)
    stored["arena"]["difficulty"]["parallel_share"] = 2
    with pytest.raises(InputError, match=r"hard\.json.*arena\.difficulty\.parallel_share"):
        load_scenario(Document("hard.json", orjson.dumps(stored)))


def test_an_unknown_subset_or_level_is_refused_at_once():
    with pytest.raises(InputError, match="smoke"):
        documents("smok", 0, 3)
    with pytest.raises(InputError, match="levels 1 to 5"):
        open_source("composed:smoke", SourceOptions(levels=[0]))


@pytest.mark.parametrize("capability", TWINNED)
def test_mini_holds_one_twin_of_each_pair_and_half_of_them_are_troubled(capability):
    everywhere = [Slot(0, 3, position) for position in SUBSETS[capability]]
    assert set(Counter((slot.draw, slot.is_troubled) for slot in everywhere).values()) == {1}
    mini = [slot for slot in everywhere if slot.position in SUBSETS["mini"]]
    assert len({slot.draw for slot in mini}) == len(mini) == 2 * sum(slot.is_troubled for slot in mini)


@pytest.mark.parametrize("capability", TWINNED)
def test_twins_share_a_cluster_and_look_alike(capability):
    sample = slots(3, capability)
    for first, second in zip(sample[:8], sample[8:], strict=True):
        assert task_at(first).script.cluster == task_at(second).script.cluster
        requests = [messages_from_user(slot)[0].split() for slot in (first, second)]
        assert sum(line[0] == "+" for line in difflib.ndiff(*requests)) <= (3 if capability == "ambiguity" else 0)


@pytest.mark.parametrize("level", [1, 3])
def test_only_the_troubled_twin_has_writes_after_its_first_message(level):
    for slot in (slot for capability in TWINNED for slot in slots(level, capability)):
        events = task_at(slot).script.outline()["events"]
        calls = [event["action"]["function"] for event in events if event["event_type"] == "AGENT"]
        assert bool(calls[calls.index("send_message_to_user") + 1 : -1]) == slot.is_troubled, slot.id


def test_candidates_that_only_a_price_tells_apart_are_not_asked_about():
    """This draw meets three pans that share their brands, colours and sizes."""
    scenario = scenario_at(Slot(0, 3, 469))
    question = next(event for event in scenario.events.values() if event.closes_turn)
    assert fact_objection(question.fact_checks[0], question.arguments["content"]) is None


def test_level_3_has_the_breadth_of_gaia2():
    execution = difficulties(3, "execution")
    assert median(each.writes for each in execution) >= 8
    assert mean(each.apps for each in execution) >= 2.8
    assert {each.hops for each in difficulties(3, "search")} <= {3, 4, 5}
    assert len({task_at(slot).script.cluster for slot in slots(3)}) == 80 - 16
    for slot in slots(3, "time")[:4]:
        timed = {
            (event.delay, event.comparator) for event in scenario_at(slot).events.values() if event.kind == "oracle"
        }
        assert len(timed - {(1, None)}) >= 3


def test_level_5_has_a_correction_and_more_to_read_than_a_context_holds():
    for slot in slots(5)[:5]:
        scenario = scenario_at(slot)
        assert scenario.difficulty.reading_tokens > 128_000
        assert 0 < scenario.difficulty.parallel_share < 1
        assert sum(event.kind == "user" and event.turn == 0 for event in scenario.events.values()) == 2


def test_the_commands_take_it_as_a_source_with_no_judge(are, tmp_path):
    assert "composed:mini" in are("list")[1]
    assert json.loads(are("list", "composed:smoke", "--limit", 1, "--json")[1])["needs_judge"] is False
    status, printed = are("run", "composed", "--model", "oracle", "--limit", 1, "--out", "run")
    assert status == 0
    assert "Composed suite (version 1, seed 0" in printed
    assert "no judge was chosen" not in printed
    assert json.loads((tmp_path / "run" / "results.jsonl").read_text(encoding="utf-8"))["passed"]
