"""The user's address book."""

from dataclasses import replace
from typing import Any, ClassVar, Literal

from pydantic import Field, model_validator

from are_core.apps.app import App, Record, contains, find, page
from are_core.apps.checks import FreeText, equal, same_digits, same_trimmed
from are_core.apps.tool import environment, read, write
from are_core.errors import ToolError, unknown


class Contact(Record):
    first_name: str
    last_name: str
    contact_id: str = ""
    is_user: bool = False
    gender: Literal["Female", "Male", "Other", "Unknown"] = "Unknown"
    age: int | None = Field(default=None, ge=1, le=100)
    nationality: str | None = ""
    city_living: str | None = ""
    country: str | None = ""
    status: Literal["Student", "Employed", "Unemployed", "Retired", "Unknown"] = "Unknown"
    job: str | None = ""
    description: str | None = ""
    phone: str | None = ""
    email: str | None = ""
    address: str | None = ""

    @property
    def full_name(self) -> str:
        return f"{self.first_name} {self.last_name}"


class AddressBook(Record):
    contacts: dict[str, Contact]
    view_limit: int = 10

    @model_validator(mode="after")
    def _fill_ids(self) -> "AddressBook":
        for key, contact in self.contacts.items():
            if not contact.contact_id:
                contact.contact_id = key
        return self


class ContactsApp(App[AddressBook]):
    blank: ClassVar = {"contacts": {}}
    aliases: ClassVar[tuple[str, ...]] = ("Contacts",)

    @read()
    def get_contacts(self, offset: int = 0) -> dict[str, Any]:
        """List contacts, one page (usually 10) at a time. Returns {contacts, metadata: {range, total}}; the second
        number of `range` is the offset of the next page.

        Args:
            offset: How many contacts to skip.
        """
        contacts, span = page(list(self.state.contacts.values()), offset, self.state.view_limit)
        return {"contacts": contacts, "metadata": {"range": span, "total": len(self.state.contacts)}}

    @read()
    def get_contact(self, contact_id: str) -> Contact:
        """Get one contact: contact_id, first_name, last_name, is_user, gender, age, nationality, city_living,
        country, status, job, description, phone, email and address.

        Args:
            contact_id: The contact's id.
        """
        return find(self.state.contacts, contact_id, "contact")

    @read()
    def get_current_user_details(self) -> Contact:
        """Get the user's own contact, with their name, home address, phone number and email address."""
        for contact in self.state.contacts.values():
            if contact.is_user:
                return contact
        raise ToolError("the user has no contact of their own.")

    @read()
    def search_contacts(self, query: str) -> list[Contact]:
        """List all contacts whose name, phone number or email address contains a text. Other fields, such as job,
        city and description, are not searched: page through the contacts to filter by those.

        Args:
            query: The text to find, as one phrase, in any letter case.
        """
        return [
            each
            for each in self.state.contacts.values()
            if contains(query, each.full_name, f"{each.last_name} {each.first_name}", each.phone, each.email)
        ]

    @write({"first_name": same_trimmed, "last_name": same_trimmed, "email": same_trimmed, "phone": same_digits})
    def add_new_contact(
        self,
        first_name: str,
        last_name: str,
        gender: str | None = None,
        age: int | None = None,
        nationality: str | None = None,
        city_living: str | None = None,
        country: str | None = None,
        status: str | None = None,
        job: str | None = None,
        description: str | None = None,
        phone: str | None = None,
        email: str | None = None,
        address: str | None = None,
    ) -> str:
        """Add a contact and return its id. Fails if one with the same full name exists. Omit what you do not know.

        Args:
            first_name: Given name.
            last_name: Family name.
            gender: Exactly Female, Male, Other or Unknown.
            age: In years, from 1 to 100.
            nationality: Their nationality.
            city_living: The city they live in.
            country: The country they live in.
            status: Exactly Student, Employed, Unemployed, Retired or Unknown.
            job: Their occupation.
            description: Notes on the person.
            phone: Phone number.
            email: Email address.
            address: Postal address.
        """
        contact = Contact(
            first_name=first_name,
            last_name=last_name,
            gender="Unknown" if gender is None else gender,
            age=age,
            nationality=nationality,
            city_living=city_living,
            country=country,
            status="Unknown" if status is None else status,
            job=job,
            description=description,
            phone=phone,
            email=email,
            address=address,
        )
        for existing in self.state.contacts.values():
            if existing.full_name.lower() == contact.full_name.lower():
                raise ToolError(f"{existing.full_name!r} is already a contact, with the id {existing.contact_id}.")
        return self.add_contact(contact)

    @write({"contact_id": equal}, FreeText(("updates",), ("content",)))
    def edit_contact(self, contact_id: str, updates: dict[str, Any]) -> str:
        """Change fields of a contact. If any update is invalid, none is applied.

        Args:
            contact_id: The contact's id.
            updates: New values by field name, for only the fields that change: first_name, last_name, gender, age,
                nationality, city_living, country, status, job, description, phone, email or address.
        """
        fields = self.get_contact(contact_id).model_dump()
        for name, value in updates.items():
            if name not in fields:
                raise ToolError(unknown("contact field", name, fields))
            fields[name] = value.capitalize() if name in ("gender", "status") and isinstance(value, str) else value
        self.state.contacts[contact_id] = Contact.model_validate(fields, strict=True)
        return f"Updated contact {contact_id}."

    @write({"contact_id": equal})
    def delete_contact(self, contact_id: str) -> str:
        """Delete a contact.

        Args:
            contact_id: The contact's id.
        """
        self.get_contact(contact_id)
        del self.state.contacts[contact_id]
        return f"Deleted contact {contact_id}."

    @environment()
    def add_contact(self, contact: Contact) -> str:
        """Store a whole record."""
        contact.contact_id = contact.contact_id or self.new_id()
        self.state.contacts[contact.contact_id] = contact
        return contact.contact_id


class InternalContacts(ContactsApp):
    """Everyone in the universe, known to the user or not. The agent cannot see it."""

    aliases = ()
    tools: ClassVar = {name: replace(spec, for_agent=False, checks=None) for name, spec in ContactsApp.tools.items()}
