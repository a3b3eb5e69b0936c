"""What all real apps share."""

from functools import cached_property

from are_core.apps.app import App, Record


class RealApp(App[Record]):
    """An app whose state is elsewhere. The class that a loaded scenario has is connected to nothing."""

    @cached_property
    def pictures(self) -> list[bytes]:
        """The images that its latest call gave, until the episode takes them for the trace."""
        return []
