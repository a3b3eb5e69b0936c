"""A quick sample of the composed suite: tasks of the first universe, which is then the only one to be generated."""

from functools import cache

from are_core.scenario.loading import load_scenario
from scenarios.composed import SUBSETS
from scenarios.composed.tasks import Slot, draw_task
from scenarios.composed.world.setting import setting

task_at = cache(draw_task)


def slots(level, subset="all"):
    everywhere = (Slot(0, level, position) for position in SUBSETS[subset])
    return [slot for slot in everywhere if slot.universe == 0]


def scenario_at(slot):
    return load_scenario(task_at(slot).script.to_document(slot.id))


def messages_from_user(slot):
    events = task_at(slot).script.outline()["events"]
    return [event["action"]["args"][0]["value"] for event in events if event["event_type"] == "USER"]


def tables():
    return setting(0, 0).tables
