"""The user's calendar."""

from functools import lru_cache
from typing import Any, ClassVar

from pydantic import Field, model_validator

from are_core.apps.app import App, Record, Timestamp, contains, find, page, strict_record
from are_core.apps.checks import FreeText, equal, same_attendees, same_time
from are_core.apps.tool import Notice, environment, read, write
from are_core.base.dates import format_date, parse_date, weekday
from are_core.errors import ToolError

_HOUR_SECONDS = 3600
_DAY_SECONDS = 24 * _HOUR_SECONDS


@strict_record
class CalendarEvent:
    event_id: str = ""
    title: str = "Event"
    start_datetime: Timestamp
    end_datetime: Timestamp
    tag: str | None = None
    description: str | None = None
    location: str | None = None
    attendees: list[str] | None = Field(default_factory=list)
    start_strftime: str | None = None
    end_strftime: str | None = None

    def __post_init__(self) -> None:
        if self.start_datetime > self.end_datetime:
            raise ValueError("start_datetime must not be after end_datetime")
        self.start_strftime, self.end_strftime = _spelt(self.start_datetime), _spelt(self.end_datetime)


@lru_cache(maxsize=2**14)
def _spelt(timestamp: float) -> str:
    return f"{weekday(timestamp)}, {format_date(timestamp)}"


class Calendar(Record):
    events: dict[str, CalendarEvent]

    @model_validator(mode="after")
    def _fill_ids(self) -> "Calendar":
        for key, event in self.events.items():
            if not event.event_id:
                event.event_id = key
        return self


class CalendarApp(App[Calendar]):
    blank: ClassVar = {"events": {}}
    aliases = ("Calendar",)

    @write(
        {"start_datetime": same_time, "end_datetime": same_time, "attendees": same_attendees},
        FreeText(("title", "description", "location"), ("event",)),
    )
    def add_calendar_event(
        self,
        title: str = "Event",
        start_datetime: str | None = None,
        end_datetime: str | None = None,
        tag: str | None = None,
        description: str | None = None,
        location: str | None = None,
        attendees: list[str] | None = None,
    ) -> str:
        """Add an event to the calendar and return its id. Attendees are not told, and overlaps are not checked. Events
        cannot be edited: to change one, delete it and add it again.

        Args:
            title: The event's name.
            start_datetime: When it starts, as YYYY-MM-DD HH:MM:SS (UTC). Now if omitted.
            end_datetime: When it ends, in the same form. One hour from now if omitted.
            tag: A category, such as Work.
            description: Notes on the event.
            location: Where it takes place.
            attendees: Full names of the people invited.
        """
        event = CalendarEvent(
            title=title,
            start_datetime=self.phone.now if start_datetime is None else parse_date(start_datetime),
            end_datetime=self.phone.now + _HOUR_SECONDS if end_datetime is None else parse_date(end_datetime),
            tag=tag,
            description=description,
            location=location,
            attendees=attendees or [],
        )
        return self.set_calendar_event(event)

    @write({"event_id": equal})
    def delete_calendar_event(self, event_id: str) -> str:
        """Delete an event from the calendar. Attendees are not told.

        Args:
            event_id: The event's id.
        """
        find(self.state.events, event_id, "calendar event")
        del self.state.events[event_id]
        return f"Deleted event {event_id}."

    @read()
    def get_calendar_event(self, event_id: str) -> CalendarEvent:
        """Get one event: event_id, title, tag, description, location, attendees, and its times both as Unix seconds
        (start_datetime, end_datetime) and as text (start_strftime, end_strftime).

        Args:
            event_id: The event's id.
        """
        return find(self.state.events, event_id, "calendar event")

    @read()
    def get_calendar_events_from_to(
        self, start_datetime: str, end_datetime: str, offset: int = 0, limit: int = 10
    ) -> dict[str, Any]:
        """List the events that overlap a period, a page at a time and not in order of time. Returns
        {events, range, total}; fetch further pages until you have seen `total` events.

        Args:
            start_datetime: The start of the period, as YYYY-MM-DD HH:MM:SS (UTC).
            end_datetime: The end of the period, in the same form.
            offset: How many events to skip.
            limit: The most events to return.
        """
        start, end = parse_date(start_datetime), parse_date(end_datetime)
        if start > end:
            raise ToolError("start_datetime must not be after end_datetime.")
        overlapping = [
            event for event in self.state.events.values() if event.start_datetime < end and event.end_datetime > start
        ]
        events, span = page(overlapping, offset, limit)
        return {"events": events, "range": span, "total": len(overlapping)}

    @read()
    def read_today_calendar_events(self) -> dict[str, Any]:
        """List up to 10 of today's events as {events, range, total}. If `total` is higher, ask for the day as a
        period to get the rest.
        """
        midnight = self.phone.now // _DAY_SECONDS * _DAY_SECONDS
        return self.get_calendar_events_from_to(format_date(midnight), format_date(midnight + _DAY_SECONDS))

    @read()
    def get_all_tags(self) -> list[str]:
        """List the tags that calendar events use."""
        return sorted({event.tag for event in self.state.events.values() if event.tag})

    @read()
    def get_calendar_events_by_tag(self, tag: str) -> list[CalendarEvent]:
        """List all events with a tag.

        Args:
            tag: The exact tag; letter case matters.
        """
        if not tag:
            raise ToolError("tag must not be empty.")
        return [event for event in self.state.events.values() if event.tag == tag]

    @read()
    def search_events(self, query: str) -> list[CalendarEvent]:
        """List all events whose title, description, location or attendees contain a text. Tags are not searched.

        Args:
            query: The text to find, as one phrase, in any letter case.
        """
        return [
            event
            for event in self.state.events.values()
            if contains(query, event.title, event.description, event.location, *(event.attendees or ()))
        ]

    @environment(Notice("medium", "someone adds an event", "{who_add} added an event to the calendar."))
    def add_calendar_event_by_attendee(
        self,
        who_add: str,
        title: str = "Event",
        start_datetime: str | None = None,
        end_datetime: str | None = None,
        tag: str | None = None,
        description: str | None = None,
        location: str | None = None,
        attendees: list[str] | None = None,
    ) -> str:
        """Someone else adds an event, and attends it."""
        credit = f"Event created by {who_add}"
        invited = attendees or []
        return self.add_calendar_event(
            f"{credit}: {title}",
            start_datetime,
            end_datetime,
            tag,
            f"{credit}: {description}" if description else credit,
            location,
            invited if who_add in invited else [*invited, who_add],
        )

    @environment(Notice("medium", "someone deletes an event", "{who_delete} deleted an event from the calendar."))
    def delete_calendar_event_by_attendee(self, event_id: str, who_delete: str) -> str:
        """An attendee deletes the whole event."""
        if who_delete not in (self.get_calendar_event(event_id).attendees or ()):
            raise ToolError(f"{who_delete!r} is not an attendee of event {event_id}.")
        return self.delete_calendar_event(event_id)

    @environment()
    def set_calendar_event(self, event: CalendarEvent) -> str:
        """Insert an event, or replace the one with its id."""
        event.event_id = event.event_id or self.new_id()
        self.state.events[event.event_id] = event
        return event.event_id
