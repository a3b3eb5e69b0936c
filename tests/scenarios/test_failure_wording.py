"""The generated suites' fact checks, as their failures and the report put them."""

import re

from are_core.facts.arguments import text_read_by
from are_core.facts.description import in_words
from are_core.facts.fact_check import FactCheck
from are_core.facts.matching import fact_objection
from scenarios.suite.drawing import Slot, draw_task
from tests.scenarios.composed.samples import slots, task_at


def test_no_failure_or_description_in_the_suites_shows_a_pattern():
    drawn = [draw_task(Slot(0, position)).script for position in range(40)]
    drawn += [task_at(slot).script for slot in slots(3)[:20]]
    with_patterns = 0
    for outline in (each.outline() for each in drawn):
        arguments = {each["event_id"]: each["action"]["args"] for each in outline["events"] if each.get("action")}
        for step, checks in outline["arena"].get("checks", {}).items():
            oracle = {each["name"]: each["value"] for each in arguments[step]}
            for check in (FactCheck.model_validate(each) for each in checks if "regex" in str(each)):
                text, with_patterns = text_read_by(check, oracle), with_patterns + 1
                said = [fact_objection(check, "Hm.", oracle_text=text), *in_words(check, text)]
                assert not re.search(r"[/\\|]", " ".join(said)), said
    assert with_patterns > 20
