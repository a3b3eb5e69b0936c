"""The instructions that every agent gets."""

from collections.abc import Container

from are_core.apps.tool import NotificationLevel
from are_core.base.dates import format_date, weekday
from are_core.base.prompt_files import load_prompt
from are_core.scenario.scenario import Scenario

PROMPT_VERSION = 2
"""Of all that we tell agents: the briefing, tool descriptions, notifications, and adapters' and teams' instructions.

These texts move scores, so a release that changes any of them raises it.
"""


def write_briefing(scenario: Scenario, level: NotificationLevel, notifying_apps: Container[str] | None = None) -> str:
    """Return the standing guidance, what notifies the agent (by default, every app), and the start time to the hour."""
    apps = scenario.apps if notifying_apps is None else notifying_apps
    return load_prompt(__package__, "briefing").format(**briefing_facts(scenario, level, apps))


def briefing_facts(scenario: Scenario, level: NotificationLevel, notifying_apps: Container[str]) -> dict[str, str]:
    """Return what a briefing says of one scenario, by the names of its placeholders."""
    return {
        "notifying": list_notices(scenario, level, notifying_apps),
        "start_hour": f"{weekday(scenario.start_time)}, {format_date(scenario.start_time)[:13]}:00",
    }


def list_notices(scenario: Scenario, level: NotificationLevel, apps: Container[str]) -> str:
    """Return a line for each of these apps that notifies at this level, each starting with a line break."""
    topics: dict[str, dict[str, None]] = {}
    for tool in scenario.tools.values():
        if tool.app in apps and tool.spec.notice and tool.spec.notice.is_sent_at(level):
            topics.setdefault(tool.app, {})[tool.spec.notice.topic] = None
    return "".join(f"\n- {app}: {'; '.join(app_topics)}" for app, app_topics in topics.items())
