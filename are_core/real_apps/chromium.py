"""One episode's Chromium, driven by Playwright."""

import asyncio
import re
from collections.abc import AsyncIterator, Awaitable, Callable, Sequence
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass

from playwright.async_api import BrowserContext, Dialog, Error, Locator, Page, Request, async_playwright

from are_core.base.json_text import encodable
from are_core.errors import InfraError, ToolError, shorten, unknown
from are_core.real_apps.chromium_setup import launch_options
from are_core.real_apps.connection import Connection
from are_core.real_apps.declarations import BrowserSetup
from are_core.real_apps.host_guard import HostGuard
from are_core.real_apps.hosts import Host, web_address

_START_SECONDS = 120.0
_ELEMENT_SECONDS = 10.0
_QUIET_SECONDS = 0.15
_SETTLE_SECONDS = 3.0
_FRAME_SECONDS = 2.0
_WAITS_IN_AN_ACTION = 5
_MOST_NOTES = 10
_REFERENCE = re.compile(r"\[?(?:ref=)?((?:f\d+)?e\d+)\]?")
_CONTROL = re.compile(
    r"""^ *- '?(?:link|button|\w*box|radio|switch|tab|menuitem|option|spinbutton) "(.*)"[^"\n]*\[ref=(\w+)\]""",
    re.MULTILINE,
)
_OPTION_LABELS = "list => Array.from(list.options ?? [], option => String(option.label))"
_BLANK = "about:blank"


@dataclass(frozen=True)
class View:
    """The window after an action.

    Attributes:
        notes: What happened besides, such as a dialog or a refused request.
        problem: Why the action failed, if it did.
    """

    url: str
    title: str
    outline: str
    screenshot: bytes | None
    notes: list[str]
    problem: str | None


class Chromium:
    """Starts a browser with a profile of its own at once."""

    def __init__(self, setup: BrowserSetup, hosts: Sequence[Host]) -> None:
        self._setup = setup
        self._connection = Connection("The browser", _window(setup, HostGuard(hosts)))

    def await_start_page(self) -> None:
        """Raises `InfraError` if the browser or the page is not there."""
        self._connection.await_opening(_START_SECONDS)
        url = self._setup.start_url or ""
        if url and (problem := self.act(lambda window: window.open(url)).problem):
            raise InfraError(f"The browser's start page cannot be opened: {problem}")

    def act(self, action: Callable[["Window"], Awaitable[None]]) -> View:
        """Raises `InfraError` if the browser, or the site of its start page, is dead."""
        seconds = _WAITS_IN_AN_ACTION * max(self._setup.timeout, _ELEMENT_SECONDS)
        return self._connection.call(lambda window: window.view_after(action), seconds)

    def close(self) -> None:
        self._connection.close()


@asynccontextmanager
async def _window(setup: BrowserSetup, guard: HostGuard) -> AsyncIterator["Window"]:
    async with (
        guard.serving() as proxy_url,
        async_playwright() as playwright,
        await playwright.chromium.launch(**launch_options(proxy_url)) as browser,
    ):
        context = await browser.new_context(
            viewport={"width": 1024, "height": 768},
            locale="en-US",
            timezone_id="UTC",
            accept_downloads=False,
            service_workers="block",
        )
        context.set_default_timeout(setup.timeout * 1000)
        window = Window(context, guard, setup)
        await context.new_page()
        yield window


class Window:
    """The newest page that is open, so that a link into a new tab is followed like any other."""

    def __init__(self, context: BrowserContext, guard: HostGuard, setup: BrowserSetup) -> None:
        self._context = context
        self._guard = guard
        self._site = Host.parse(setup.start_url) if setup.start_url else None
        self._outline = ""
        self._notes: list[str] = []
        self._pending: set[Request] = set()
        self._failed_page: str | None = None
        context.on("dialog", self._accept)
        context.on("request", lambda request: self._pending.add(request))
        context.on("requestfinished", lambda request: self._pending.discard(request))
        context.on("requestfailed", self._note_failure)
        context.on("page", lambda page: page.on("download", lambda _: self._notes.append("Downloads are turned off.")))

    async def open(self, url: str) -> None:
        try:
            url = web_address(url)
        except ValueError as error:
            raise ToolError(f"{error}.") from None
        if not Host.parse(url).is_among(self._guard.allowed):
            raise ToolError(self._refusal(Host.parse(url)))
        await self._page.goto(url, wait_until="domcontentloaded")

    async def stay(self) -> None:
        """Do nothing."""

    async def click(self, ref: str) -> None:
        element = await self._element(ref)
        await element.click(timeout=_ELEMENT_SECONDS * 1000, trial=True)
        await element.click()

    async def type(self, ref: str, text: str, *, press_enter: bool) -> None:
        element = await self._element(ref)
        await element.fill(text, timeout=_ELEMENT_SECONDS * 1000)
        if press_enter:
            await element.press("Enter")

    async def select(self, ref: str, option: str) -> None:
        element = await self._element(ref)
        labels = [" ".join(text.split()) for text in await element.evaluate(_OPTION_LABELS)]
        if not labels:
            raise ToolError(f"{ref} is no drop-down list. Click it, and then click the option.")
        folded = [label.casefold() for label in labels]
        if (wanted := " ".join(option.split())).casefold() not in folded:
            raise ToolError(shorten(unknown("option", option, labels), 2000))
        index = labels.index(wanted) if wanted in labels else folded.index(wanted.casefold())
        await element.select_option(index=index, timeout=_ELEMENT_SECONDS * 1000)

    async def go_back(self) -> None:
        page = self._page
        session = await self._context.new_cdp_session(page)
        history = await session.send("Page.getNavigationHistory")
        await session.detach()
        if any(entry["url"] != _BLANK for entry in history["entries"][: history["currentIndex"]]):
            await page.go_back(wait_until="commit")
        elif len(self._context.pages) > 1:
            await page.close()
        else:
            raise ToolError("there is no earlier page.")

    async def view_after(self, action: Callable[["Window"], Awaitable[None]]) -> View:
        """Act, let the page settle, and look at it, whether or not the action worked."""
        problem = self._failed_page = None
        self._pending.clear()
        self._guard.unreachable.clear()
        try:
            await action(self)
        except ToolError as error:
            problem = str(error)
        except Error as error:
            problem = _in_brief(error)
        try:
            title, outline, screenshot = await self._look(is_hasty=True)
        except Error:
            # The page may have moved on just then. A browser that has died fails again.
            title, outline, screenshot = await self._look()
        if self._failed_page and self._site in self._guard.unreachable:
            raise InfraError(f"The site at {self._site} cannot be reached.")
        notes, self._notes = list(dict.fromkeys(self._notes))[:_MOST_NOTES], []
        problem = self._failed_page or problem
        url, title = shorten(self._page.url, 2000), shorten(title, 300)
        return View(url, encodable(title), encodable(outline), screenshot, encodable(notes), encodable(problem))

    @property
    def _page(self) -> Page:
        if not self._context.pages:
            raise Error("no page is open")
        return self._context.pages[-1]

    async def _element(self, ref: str) -> Locator:
        """Find an element by its reference, or a control by its name in the latest outline."""
        wanted = ref.strip()
        named = [each for name, each in _CONTROL.findall(self._outline) if name.casefold() == wanted.casefold()]
        found = _REFERENCE.findall(wanted) if _REFERENCE.fullmatch(wanted) else named
        if len(found) > 1:
            raise ToolError(f"several elements are named {shorten(wanted)!r}. Use one of {', '.join(found[:20])}.")
        with suppress(Error):
            if found and await (element := self._page.locator(f"aria-ref={found[0]}")).count():
                return element
        raise ToolError(f"the page has no element {shorten(ref)!r}. Use a reference from its latest outline.")

    async def _look(self, *, is_hasty: bool = False) -> tuple[str, str, bytes]:
        with suppress(TimeoutError):
            async with asyncio.timeout(_SETTLE_SECONDS):
                await asyncio.sleep(_QUIET_SECONDS)
                while self._pending:
                    await asyncio.sleep(_QUIET_SECONDS)
        page = self._page if self._context.pages else await self._context.new_page()
        await page.wait_for_load_state("domcontentloaded")
        # An outline waits out its time for a frame that never loads, and then goes without it.
        is_held_up = is_hasty and not all(frame.url for frame in page.frames)
        self._outline = await page.aria_snapshot(mode="ai", timeout=_FRAME_SECONDS * 1000 if is_held_up else None)
        return await page.title(), self._outline, await page.screenshot(type="jpeg", quality=60)

    async def _accept(self, dialog: Dialog) -> None:
        self._notes.append(f"A dialog was answered with OK: {shorten(dialog.message, 300)}")
        with suppress(Error):
            await dialog.accept()

    def _note_failure(self, request: Request) -> None:
        self._pending.discard(request)
        with suppress(ValueError, Error):
            host = Host.parse(request.url)
            is_allowed = host.is_among(self._guard.allowed)
            if not is_allowed:
                self._notes.append(f"A request to {host} was refused.")
            if (
                request.is_navigation_request()
                and not request.frame.parent_frame
                and "ABORTED" not in str(request.failure)
            ):
                failure = f"{shorten(request.url)} could not be loaded ({request.failure})."
                self._failed_page = failure if is_allowed else self._refusal(host)

    def _refusal(self, host: Host) -> str:
        return f"{host} is not allowed. The browser can reach only {', '.join(map(str, self._guard.allowed))}."


def _in_brief(error: Error) -> str:
    """Leave out the name of Playwright's method, and its log."""
    first_line = error.message.partition("\n")[0]
    if "Timeout" in first_line:
        return "it took too long. The page may be slow, or the element hidden, covered or disabled."
    return shorten(re.sub(r"^\w+\.\w+: (Error: )?", "", first_line), 300)
