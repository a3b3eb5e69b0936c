"""Rental listings and the user's saved ones."""

from typing import ClassVar

from pydantic import Field, model_validator

from are_core.apps.app import App, Record, contains, find, strict_record
from are_core.apps.checks import equal
from are_core.apps.tool import Notice, environment, read, write
from are_core.errors import ToolError


@strict_record
class Apartment:
    name: str
    location: str
    zip_code: str
    price: float
    bedrooms: int
    bathrooms: int | float
    property_type: str
    square_footage: int | float
    furnished_status: str | None = ""
    floor_level: str | None = ""
    pet_policy: str | None = ""
    lease_term: str | None = ""
    apartment_id: str | None = ""
    amenities: list[str] | None = Field(default_factory=list)
    saved: bool = False


class Listings(Record):
    apartments: dict[str, Apartment]
    saved_apartments: list[str] = Field(default_factory=list)

    @model_validator(mode="after")
    def _fill_ids_and_saved(self) -> "Listings":
        for key, apartment in self.apartments.items():
            apartment.apartment_id = key
            apartment.saved = key in self.saved_apartments
        return self


class ApartmentListingApp(App[Listings]):
    blank: ClassVar = {"apartments": {}}
    aliases = ("RentAFlat",)

    @read()
    def list_all_apartments(self) -> dict[str, Apartment]:
        """List every apartment at once, as {id: apartment}. This can be long; a search is usually better."""
        return self.state.apartments

    @read()
    def get_apartment_details(self, apartment_id: str) -> Apartment:
        """Get one apartment: apartment_id, name, location, zip_code, price, bedrooms, bathrooms, property_type,
        square_footage, furnished_status, floor_level, pet_policy, lease_term, amenities and saved.

        Args:
            apartment_id: The apartment's id.
        """
        return find(self.state.apartments, apartment_id, "apartment")

    @write({"apartment_id": equal})
    def save_apartment(self, apartment_id: str) -> str:
        """Add an apartment to the user's saved list (their favourites).

        Args:
            apartment_id: The apartment's id.
        """
        self.get_apartment_details(apartment_id).saved = True
        if apartment_id not in self.state.saved_apartments:
            self.state.saved_apartments.append(apartment_id)
        return f"Saved apartment {apartment_id}."

    @write({"apartment_id": equal})
    def remove_saved_apartment(self, apartment_id: str) -> str:
        """Take an apartment off the user's saved list.

        Args:
            apartment_id: The id of a saved apartment.
        """
        apartment = self.get_apartment_details(apartment_id)
        if not apartment.saved:
            raise ToolError(f"apartment {apartment_id} is not in the saved list.")
        apartment.saved = False
        self.state.saved_apartments = [each for each in self.state.saved_apartments if each != apartment_id]
        return f"Removed apartment {apartment_id} from the saved list."

    @read()
    def list_saved_apartments(self) -> dict[str, Apartment]:
        """List the user's saved apartments as {id: apartment}, in the order they were saved."""
        apartments = self.state.apartments
        return {each: apartments[each] for each in self.state.saved_apartments if each in apartments}

    @read()
    def search_apartments(
        self,
        name: str | None = None,
        location: str | None = None,
        zip_code: str | None = None,
        min_price: float | None = None,
        max_price: float | None = None,
        number_of_bedrooms: int | None = None,
        number_of_bathrooms: int | None = None,
        property_type: str | None = None,
        square_footage: int | None = None,
        furnished_status: str | None = None,
        floor_level: str | None = None,
        pet_policy: str | None = None,
        lease_term: str | None = None,
        amenities: list[str] | None = None,
        saved_only: bool = False,
    ) -> dict[str, Apartment]:
        """List all apartments that meet every filter given, as {id: apartment}. A filter of 0 or "" is ignored.

        Args:
            name: Text that the name contains.
            location: Text that the location contains.
            zip_code: The exact zip code.
            min_price: The lowest price, inclusive.
            max_price: The highest price, inclusive.
            number_of_bedrooms: The exact number of bedrooms.
            number_of_bathrooms: The exact number of bathrooms.
            property_type: Such as Apartment, Condo or House.
            square_footage: The smallest area, in square feet.
            furnished_status: Such as Furnished, Semi-furnished or Unfurnished. Listings that do not say match too.
            floor_level: Such as Upper floors; letter case matters.
            pet_policy: Such as Cats allowed. Listings that do not say match too.
            lease_term: Such as 1 year. Listings that do not say match too.
            amenities: Amenities that must all be present.
            saved_only: Whether to search only the saved list.
        """
        wanted_amenities = {amenity.lower() for amenity in amenities or ()}

        def fits(each: Apartment) -> bool:
            return (
                (not name or contains(name, each.name))
                and (not location or contains(location, each.location))
                and (not zip_code or each.zip_code == zip_code)
                and (not min_price or each.price >= min_price)
                and (not max_price or each.price <= max_price)
                and (not number_of_bedrooms or each.bedrooms == number_of_bedrooms)
                and (not number_of_bathrooms or each.bathrooms == number_of_bathrooms)
                and (not property_type or each.property_type.lower() == property_type.lower())
                and (not square_footage or each.square_footage >= square_footage)
                and (not floor_level or each.floor_level == floor_level)
                and _same_or_unstated(furnished_status, each.furnished_status)
                and _same_or_unstated(pet_policy, each.pet_policy)
                and _same_or_unstated(lease_term, each.lease_term)
                and wanted_amenities <= {amenity.lower() for amenity in each.amenities or ()}
            )

        searched = self.list_saved_apartments() if saved_only else self.state.apartments
        return {key: apartment for key, apartment in searched.items() if fits(apartment)}

    @environment(Notice("high", "an apartment is listed", "New listing: {name}."))
    def add_new_apartment(
        self,
        name: str,
        location: str,
        zip_code: str,
        price: float,
        number_of_bedrooms: int,
        number_of_bathrooms: int,
        square_footage: int,
        property_type: str = "",
        furnished_status: str = "",
        floor_level: str = "",
        pet_policy: str = "",
        lease_term: str = "",
        amenities: list[str] | None = None,
    ) -> str:
        """An apartment is listed."""
        apartment_id = self.new_id()
        self.state.apartments[apartment_id] = Apartment(
            name=name,
            location=location,
            zip_code=zip_code,
            price=price,
            bedrooms=number_of_bedrooms,
            bathrooms=number_of_bathrooms,
            property_type=property_type,
            square_footage=square_footage,
            furnished_status=furnished_status,
            floor_level=floor_level,
            pet_policy=pet_policy,
            lease_term=lease_term,
            apartment_id=apartment_id,
            amenities=amenities or [],
        )
        return apartment_id

    @environment()
    def update_apartment(self, apartment_id: str, new_price: float) -> str:
        """An apartment's price changes."""
        self.get_apartment_details(apartment_id).price = new_price
        return apartment_id

    @environment()
    def delete_apartment(self, apartment_id: str) -> None:
        """An apartment leaves the market."""
        self.get_apartment_details(apartment_id)
        del self.state.apartments[apartment_id]


def _same_or_unstated(wanted: str | None, listed: str | None) -> bool:
    return not wanted or not listed or wanted.lower() == listed.lower()
