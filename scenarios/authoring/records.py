"""A world in an author's terms: records that need only what matters, with people named once."""

from typing import Annotated, Literal, TypeVar

from pydantic import BeforeValidator, ConfigDict, Field, JsonValue

from are_core.apps.emails import FolderName
from are_core.base.config_files import Settings
from are_core.scenario.moments import to_timestamp

Item = TypeVar("Item")

Time = Annotated[float, BeforeValidator(to_timestamp), Field(ge=0, lt=2e11)]
Name = Annotated[str, Field(pattern=r"\S")]
OneOrMore = Annotated[
    list[Item], BeforeValidator(lambda given: given if isinstance(given, list | tuple) else [given] if given else [])
]
_Titled = BeforeValidator(lambda given: given.title() if isinstance(given, str) else given)


class Written(Settings):
    """Something that an author writes. A number is taken where text is due, as for a zip code."""

    model_config = ConfigDict(coerce_numbers_to_str=True, defer_build=True)


class Person(Written):
    name: Name
    id: Name | None = None
    email: Annotated[str, Field(pattern="@")] | None = None
    phone: str | None = None
    address: str = ""
    job: str = ""
    age: int | None = Field(default=None, ge=1, le=100)
    gender: Annotated[Literal["Female", "Male", "Other", "Unknown"], _Titled] = "Unknown"
    status: Annotated[Literal["Student", "Employed", "Unemployed", "Retired", "Unknown"], _Titled] = "Unknown"
    nationality: str = ""
    city_living: str = ""
    country: str = ""
    description: str = ""


class Appointment(Written):
    title: str
    start: Time
    end: Time | None = None
    id: Name | None = None
    tag: str | None = None
    description: str | None = None
    location: str | None = None
    attendees: OneOrMore[str] = Field(default_factory=list)


class Email(Written):
    sender: Name | None = Field(default=None, alias="from")
    to: OneOrMore[Name] = Field(default_factory=list)
    cc: OneOrMore[Name] = Field(default_factory=list)
    subject: str = ""
    content: str = ""
    time: Time | None = None
    id: Name | None = None
    folder: Annotated[FolderName | None, BeforeValidator(lambda given: given and str(given).upper())] = None
    is_read: bool = False
    attachments: dict[str, str] = Field(default_factory=dict)


class Message(Written):
    sender: Name | None = Field(default=None, alias="from")
    content: str
    time: Time | None = None


class Conversation(Written):
    others: OneOrMore[Name] = Field(alias="with", min_length=1)
    title: str | None = None
    id: Name | None = None
    messages: OneOrMore[Message] = Field(default_factory=list)


class ShopItem(Written):
    product: Name
    price: float = Field(ge=0)
    id: Name | None = None
    options: dict[str, JsonValue] = Field(default_factory=dict)
    available: bool = True
    discount_codes: dict[str, Annotated[float, Field(ge=0, le=100)]] = Field(default_factory=dict)


class Apartment(Written):
    name: Name
    price: float = Field(ge=0)
    id: Name | None = None
    location: str = ""
    zip_code: str = ""
    bedrooms: int = 1
    bathrooms: int = 1
    property_type: str = "Apartment"
    square_footage: int = 500
    furnished_status: str = ""
    floor_level: str = ""
    pet_policy: str = ""
    lease_term: str = ""
    amenities: OneOrMore[str] = Field(default_factory=list)
    saved: bool = False


_NameOnly = BeforeValidator(lambda given: {"name": given} if isinstance(given, str) else given)


class Records(Written):
    """What is added to a world.

    Attributes:
        files: Text by path. A path that ends in `/` is a directory.
    """

    user: Annotated[Person | None, _NameOnly] = None
    contacts: OneOrMore[Annotated[Person, _NameOnly]] = Field(default_factory=list)
    calendar: OneOrMore[Appointment] = Field(default_factory=list)
    emails: OneOrMore[Email] = Field(default_factory=list)
    chats: OneOrMore[Conversation] = Field(default_factory=list)
    messages: OneOrMore[Conversation] = Field(default_factory=list)
    shopping: OneOrMore[ShopItem] = Field(default_factory=list)
    apartments: OneOrMore[Apartment] = Field(default_factory=list)
    files: dict[str, str | None] = Field(default_factory=dict)
