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

_GAIA2_APPS: tuple[type[App[Any]], ...] = (
    AgentUserInterface,
    SystemApp,
    CalendarApp,
    ContactsApp,
    InternalContacts,
    EmailClientV2,
    MessagingAppV2,
    CabApp,
    CityApp,
    ApartmentListingApp,
    ShoppingApp,
    SandboxLocalFileSystem,
)

APP_CLASSES = {name: app for app in _GAIA2_APPS for name in (app.__name__, *app.aliases)}
"""App classes by every `class_name` that a scenario file may use."""
