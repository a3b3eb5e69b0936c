"""The apps of the simulated phone. Tool docstrings are prompts: changing one changes the benchmark."""

from typing import Any

from are_core.apps.apartments import ApartmentListingApp
from are_core.apps.app import App
from are_core.apps.cabs import CabApp
from are_core.apps.calendar import CalendarApp
from are_core.apps.city import CityApp
from are_core.apps.contacts import ContactsApp, InternalContacts
from are_core.apps.emails import EmailClientV2
from are_core.apps.files import SandboxLocalFileSystem
from are_core.apps.messaging import MessagingAppV2
from are_core.apps.shopping import ShoppingApp
from are_core.apps.system import SystemApp
from are_core.apps.user_interface import AgentUserInterface

GAIA2_APPS: dict[str, type[App[Any]]] = {
    "AgentUserInterface": AgentUserInterface,
    "SystemApp": SystemApp,
    "Calendar": CalendarApp,
    "Contacts": ContactsApp,
    "InternalContacts": InternalContacts,
    "Emails": EmailClientV2,
    "Messages": MessagingAppV2,
    "Chats": MessagingAppV2,
    "Cabs": CabApp,
    "City": CityApp,
    "RentAFlat": ApartmentListingApp,
    "Shopping": ShoppingApp,
    "Files": SandboxLocalFileSystem,
}
"""App classes by the names that Gaia2 installs them under."""

APP_CLASSES = {name: app for app in GAIA2_APPS.values() for name in (app.__name__, *app.aliases)}
"""App classes by every `class_name` that a scenario file may use."""

READS_CHANGE_NOTHING = frozenset({ApartmentListingApp, CalendarApp, ContactsApp, MessagingAppV2, ShoppingApp})
"""Reading an email marks it and a cab's quote is kept, but episodes that only read these apps can share a state."""


ESSENTIAL_APPS = (AgentUserInterface, SystemApp)
"""An agent cannot answer or wait without these, so they are always offered, and under their own names."""
