"""A run as JUnit XML, which CI systems show as test results: a suite for each arm, and a case for each episode."""

from collections import defaultdict
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

from are_arena.amounts import counted
from are_arena.export.destination import Exported, new_file
from are_arena.store.run import Run
from are_arena.store.tables import flat_table
from are_arena.text import plain
from are_core.errors import shorten

_LONGEST_SUMMARY = 300


def export_junit(run: Run, out: Path) -> Exported:
    by_arm = defaultdict(list)
    for episode in flat_table(run, "episodes").lines:
        by_arm[str(episode["arm"])].append(episode)
    root = _element("testsuites", name="are-arena")
    for arm, episodes in by_arm.items():
        label = f"{arm} (scripted model)" if any(each["scripted"] for each in episodes) else arm
        suite = _element("testsuite", name=label, skipped=0)
        suite.extend(map(_case, episodes))
        root.append(_with_totals(suite))
    ElementTree.indent(_with_totals(root))
    with new_file(out) as file:
        ElementTree.ElementTree(root).write(file, encoding="utf-8", xml_declaration=True)
    return Exported(counted(run.record.episode_count, "episode"))


def _case(episode: dict[str, Any]) -> ElementTree.Element:
    """An episode without a score is an error. As a skipped test, it would leave the build green."""
    case = _element(
        "testcase",
        classname=f"{episode['arm']}.{episode['capability']}",
        name=episode["scenario_id"] + (f" (repeat {episode['repeat']})" if episode["repeat"] > 1 else ""),
        time=f"{episode.get('wall_seconds') or 0:.3f}",
    )
    if not episode.get("passed"):
        message = episode.get("failure_message") or f"The episode's status is {episode['status']}."
        problem = _element(
            "error" if episode.get("passed") is None else "failure",
            type=episode.get("failure_kind") or episode["status"],
            message=shorten(message, _LONGEST_SUMMARY),
        )
        problem.text = plain(message + (f" Trace: {episode['trace']}" if "trace" in episode else "")).plain
        case.append(problem)
    return case


def _with_totals(parent: ElementTree.Element) -> ElementTree.Element:
    for total, tag in {"tests": "testcase", "failures": "failure", "errors": "error"}.items():
        parent.set(total, str(len(parent.findall(f".//{tag}"))))
    parent.set("time", f"{sum(float(case.attrib['time']) for case in parent.iter('testcase')):.3f}")
    return parent


def _element(tag: str, **attributes: object) -> ElementTree.Element:
    """XML cannot hold control codes, even escaped."""
    return ElementTree.Element(tag, {name: plain(str(value)).plain for name, value in attributes.items()})
