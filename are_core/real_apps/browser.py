"""The Browser app. Tool docstrings are prompts: changing one changes the benchmark."""

from collections.abc import Awaitable, Callable
from typing import TYPE_CHECKING, Annotated, Any, ClassVar

from pydantic import Field

from are_core.apps.tool import read, write
from are_core.errors import ToolError
from are_core.real_apps.real_app import RealApp

if TYPE_CHECKING:
    from are_core.real_apps.chromium import Chromium, Window

PART_CHARACTERS = 12_000


class BrowserApp(RealApp):
    """One window. Many ways of clicking lead to the same end, so it is for a rubric to judge them, and no oracle."""

    chromium: ClassVar["Chromium | None"] = None

    @read()
    def open(self, url: str) -> Any:
        """Go to a web page. Returns its outline, in which each element has a reference such as [ref=e7].

        Args:
            url: The whole address, starting with http:// or https://.
        """
        return self._act(lambda window: window.open(url))

    @write(None)
    def click(self, element: str) -> Any:
        """Click a link, button, check box or any other element. Returns the page as it is afterwards.

        Args:
            element: The element's reference in the latest outline, such as e7, or its name there.
        """
        return self._act(lambda window: window.click(element))

    @write(None)
    def type(self, element: str, text: str, press_enter: bool = False) -> Any:
        """Replace the text in a field. Returns the page as it is afterwards.

        Args:
            element: The field's reference in the latest outline, such as e7, or its name there.
            text: What the field should hold.
            press_enter: Whether to press Enter next, which usually submits the form.
        """
        return self._act(lambda window: window.type(element, text, press_enter=press_enter))

    @write(None)
    def select(self, element: str, option: str) -> Any:
        """Choose an option of a drop-down list. Returns the page as it is afterwards.

        Args:
            element: The list's reference in the latest outline, such as e7, or its name there.
            option: The option's text.
        """
        return self._act(lambda window: window.select(element, option))

    @read()
    def go_back(self) -> Any:
        """Go back to the previous page, and return it."""
        return self._act(lambda window: window.go_back())

    # Last, since from here on its name hides the decorator's.
    @read()
    def read(self, part: Annotated[int, Field(ge=1)] = 1) -> Any:
        """Return the page that is open now: its address, its title and an outline of its text and elements.

        Args:
            part: Which part of the outline, if the page has several.
        """
        return self._act(lambda window: window.stay(), part)

    def _act(self, action: Callable[["Window"], Awaitable[None]], part: int = 1) -> Any:
        if self.chromium is None:
            return None
        view = self.chromium.act(action)
        self.pictures += filter(None, [view.screenshot])
        if view.problem:
            raise ToolError(view.problem)
        parts = _in_parts(view.outline)
        if part > len(parts):
            raise ToolError(f"part must be between 1 and {len(parts)}, got {part}.")
        page = {"url": view.url, "title": view.title, "outline": parts[part - 1]}
        paging = {"part": part, "parts": len(parts)} if len(parts) > 1 else {}
        return page | paging | ({"notes": view.notes} if view.notes else {})


def _in_parts(outline: str) -> list[str]:
    """Cut at the ends of lines, where there are any."""
    parts, start = [], 0
    while len(outline) - start > PART_CHARACTERS:
        end = outline.rfind("\n", start, start + PART_CHARACTERS) + 1 or start + PART_CHARACTERS
        parts.append(outline[start:end])
        start = end
    return [*parts, outline[start:]]
