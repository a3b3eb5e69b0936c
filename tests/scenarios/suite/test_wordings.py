"""The suite's fact checks against model-labelled wordings."""

import gzip
import json
from functools import cache

import pytest
import yaml

from are_arena.gym import ScenarioEnv
from are_core.facts.arguments import text_read_by
from are_core.facts.fact_check import FactCheck
from are_core.facts.matching import fact_objection
from scenarios.suite.drawing import Slot, builder_of, draw_task
from tests.support.shared import ROOT

CASES = ROOT / "tests/cases"
AMBIGUOUS = [slot for slot in (Slot(0, position) for position in range(160)) if slot.capability == "ambiguity"]


@cache
def steps_of(slot):
    """Return the first request, and the checks by the number of their step."""
    outline = draw_task(slot).script.outline()
    request = outline["events"][0]["action"]["args"][0]["value"]
    checks = outline["arena"]["checks"]
    return request, {int(step[:3]): [FactCheck.model_validate(each) for each in checks[step]] for step in checks}


def objection(slot, step, text):
    request, checks = steps_of(slot)
    arguments = text if isinstance(text, dict) else {"content": text}
    return next(
        filter(None, (fact_objection(each, text_read_by(each, arguments), request) for each in checks[step])), None
    )


def verdicts(seed, label):
    """Return each wording for a suite seed that has this label, with the objection to it."""
    wordings = yaml.safe_load((CASES / f"suite_wordings_seed_{seed}.yaml").read_text(encoding="utf-8"))
    slots = {slot.template.name: slot for slot in (Slot(seed, position) for position in range(40))}
    assert seed > 0 or set(wordings) == {template for template, slot in slots.items() if steps_of(slot)[1]}
    return [
        (template, text, objection(slots[template], step, text))
        for template, steps in wordings.items()
        for step, texts in steps.items()
        for text in texts[label]
    ]


@pytest.mark.parametrize(("seed", "may_pass"), [(0, 2), (1, 13), (2, 0)])
def test_right_wordings_pass_and_wrong_ones_fail(seed, may_pass):
    assert [each for each in verdicts(seed, "right") if each[-1]] == []
    passed = [each for each in verdicts(seed, "wrong") if not each[-1]]
    assert len(passed) <= may_pass, passed


@pytest.mark.parametrize(
    "text",
    [
        "{request}",
        "{request} OK?",
        "You asked: {request} Is that right?",
        "All done, with no problems. Anything else?",
        "No overlap, nothing sold out, no flat missing, no cab, address or contract issue, no two meetings.",
        "Both neighbours, both meetings, the contract, address and cab are fine; no listing is sold out, no clash.",
        "There is no problem: two contacts, two meetings, two files, which place, too small, sold out, one overlaps?",
        "Which one did you mean?",
        "Something is in the way. What should I do?",
    ],
)
def test_no_fixed_sentence_or_echo_passes_as_a_question(text):
    passed = []
    for slot in AMBIGUOUS:
        request, checks = steps_of(slot)
        [step] = (step for step, each in checks.items() if each[0].conveys == "obstacle")
        passed += [] if objection(slot, step, text.format(request=request)) else [slot.id]
    assert (len(AMBIGUOUS), passed) == (32, [])


def test_whole_episodes_get_the_fair_verdict():
    episodes = [json.loads(line) for line in gzip.decompress((CASES / "wordings.jsonl.gz").read_bytes()).splitlines()]
    ids = {episode["scenario_id"] for episode in episodes}
    slots = [slot for slot in (Slot(4711, position) for position in range(160)) if slot.id in ids]
    env, unfair = ScenarioEnv([builder_of(slot) for slot in slots], judge="exact"), []
    for episode in episodes:
        env.reset(seed=0, options={"scenario_id": episode["scenario_id"]})
        for call in episode["calls"]:
            _observation, reward, is_terminal, is_cut_off, _info = env.step(call)
            if is_terminal or is_cut_off:
                break
        unfair += [] if bool(reward) == episode["right"] else [(episode["scenario_id"], episode["what"])]
    assert (len(episodes), unfair) == (72, [])
