"""The instructions that every agent gets."""

from are_core.apps.tool import NotificationLevel
from are_core.dates import format_date, weekday
from are_core.prompt_files import load_prompt
from are_core.scenario.scenario import Scenario


def write_briefing(scenario: Scenario, level: NotificationLevel) -> str:
    """Return the standing guidance, what notifies at this level, and the start time to the hour."""
    topics: dict[str, dict[str, None]] = {}
    for tool in scenario.tools.values():
        if tool.spec.notice and tool.spec.notice.is_sent_at(level):
            topics.setdefault(tool.app, {})[tool.spec.notice.topic] = None
    return load_prompt(__package__, "briefing").format(
        notifying="".join(f"\n- {app}: {'; '.join(app_topics)}" for app, app_topics in topics.items()),
        start_hour=f"{weekday(scenario.start_time)}, {format_date(scenario.start_time)[:13]}:00",
    )
