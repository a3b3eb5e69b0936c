import hashlib
import itertools
import os
import subprocess
import sys
from collections import Counter

import orjson
import pytest

from are_core.apps import GAIA2_APPS
from are_core.errors import InputError
from are_core.scenario.loading import load_scenario
from are_core.scenario.scenario import CAPABILITIES
from scenarios.suite import KNOWN_DIGESTS, SUBSETS, SUITE_VERSION, documents
from scenarios.suite.augmentation import tool_names
from scenarios.suite.drawing import Slot, draw_task, setting
from scenarios.suite.phrase import Phrase, key_word
from scenarios.suite.templates import templates_of
from scenarios.universe.dice import Dice, words

# Scores of different suites cannot be compared. If the content has to change, raise SUITE_VERSION and add its digest.
DIGESTS = {
    "1": "bf23338c24df87a1237be3975ab84fe49aa7048d4549fc450762c46747e6b9a3",
    "2": "2d42b33c2760c775b997466032f3291681b9ab2025b6f4347d970d8c1ad5e071",
}
# What versions 1 and 2 share, as the release with version 1 computes it.
DIGEST_WITHOUT_CHECKS = "55f1f30af94d03db33ef3677be296c5358d0ace07e31dffa7661561bc5bb492f"


def slots(subset):
    return [Slot(0, position) for position in SUBSETS[subset]]


def test_the_digest_is_pinned_in_any_process():
    code = "from scenarios.suite import suite_digest; print(suite_digest(0))"
    environment = os.environ | {
        "PYTHONHASHSEED": "random",
        "TZ": "Asia/Kathmandu",
        "PYTHONPATH": os.pathsep.join(sys.path),
    }
    printed = subprocess.run([sys.executable, "-c", code], env=environment, capture_output=True, text=True, check=True)
    assert printed.stdout.strip() == DIGESTS[SUITE_VERSION] == KNOWN_DIGESTS[SUITE_VERSION, 0]


def digest_without_checks():
    digest = hashlib.sha256()
    for number in range(10):
        digest.update(orjson.dumps([setting(0, number).states, setting(0, number).augmentation]))
    for task in map(draw_task, slots("all")):
        outline = task.script.outline()
        del outline["arena"]["checks"]
        changes = [(change, record.id, record.whole()) for change, record in task.world.changes]
        digest.update(orjson.dumps([changes, outline]))
    return digest.hexdigest()


def test_version_2_has_the_ids_prompts_worlds_and_expected_actions_of_version_1():
    assert digest_without_checks() == DIGEST_WITHOUT_CHECKS


def test_each_capability_has_eight_templates_and_160_scenarios():
    assert len({slot.id for slot in slots("all")}) == 800
    for capability in CAPABILITIES:
        assert {slot.capability for slot in slots(capability)} == {capability}
        assert Counter(slot.template for slot in slots(capability)) == dict.fromkeys(templates_of(capability), 20)


def test_subsets_are_spread_evenly():
    assert set(Counter((slot.template, slot.universe, slot.instance // 10) for slot in slots("all")).values()) == {1}
    assert set(Counter(slot.template for slot in slots("mini")).values()) == {4}
    assert set(Counter(slot.universe for slot in slots("mini")).values()) == {16}
    assert Counter(slot.capability for slot in slots("smoke")) == dict.fromkeys(CAPABILITIES, 2)
    assert len({slot.universe for slot in slots("smoke")}) == len({slot.template for slot in slots("smoke")}) == 10


def test_a_scenario_is_the_same_in_every_subset_whatever_was_drawn_before():
    smoke = list(documents("smoke", 0))
    assert next(documents("time", 0)) == smoke[CAPABILITIES.index("time")]
    assert list(itertools.islice(documents("all", 0), 10)) == smoke


def test_a_document_shows_its_seed_capability_and_template():
    scenario = load_scenario(next(documents("search", 0)))
    assert (scenario.id, scenario.capability) == ("builtin-s0-search-silent_invitee-01", "search")
    assert scenario.cluster == "silent_invitee"


def test_an_unknown_subset_is_refused_at_once():
    with pytest.raises(InputError, match="smoke"):
        documents("smok", 0)


def test_what_tasks_are_about_occurs_nowhere_else():
    """Neither a universe nor its noise can then give a task a second reading."""
    topics = words("tasks", "scenarios.suite")
    reserved = [
        *(key_word(title) for title in topics["outings"] + topics["meetings"]),
        *(each.lower() for kind in ("codenames", "locks", "trips", "keepsakes", "tools") for each in topics[kind]),
    ]
    for number in range(10):
        shared = setting(0, number)
        text = orjson.dumps([shared.states, shared.augmentation]).decode().lower()
        assert [word for word in reserved if f" {word}" in text or f'"{word}' in text] == []


def test_noise_renames_every_tool_that_it_can():
    apps = {name: app for name, app in GAIA2_APPS.items() if name not in ("AgentUserInterface", "SystemApp")}
    offered = {f"{name}__{tool}" for name, app in apps.items() for tool, spec in app.tools.items() if spec.for_agent}
    assert set(tool_names()) == offered
    assert len(set(tool_names().values()) - offered) == len(offered)


@pytest.mark.parametrize("seed", range(5))
def test_a_phrase_reads_back_what_it_wrote(seed):
    phrase = Phrase("[Meet {name}|See {name} (again)] at {place}.", "[OK?|]")
    text = phrase.write(Dice.of(seed), name="[陽子] {x}", place="A|B")
    assert phrase.read(f"Hi,\n{text}\nBye") == {"name": "[陽子] {x}", "place": "A|B"}
    assert phrase.read(f"Do not {text}") is None
