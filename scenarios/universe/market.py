"""The records of what is for sale or to let."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any

from scenarios.universe.records import Record


@dataclass(frozen=True)
class Variant:
    """`codes` gives the percent off for each discount code."""

    id: str
    cents: int
    available: bool
    options: Mapping[str, str]
    codes: Mapping[str, float] = field(default_factory=dict)

    @property
    def label(self) -> str:
        return ", ".join(self.options.values())

    def fields(self) -> dict[str, Any]:
        return {"price": self.cents / 100, "available": self.available, "item_id": self.id, "options": self.options}


@dataclass(frozen=True, eq=False)
class Product(Record):
    """`item` is what it is, without brand and line."""

    name: str
    item: str
    variants: tuple[Variant, ...]

    @property
    def in_stock(self) -> list[Variant]:
        """The available variants, cheapest first. No two cost the same."""
        return sorted((each for each in self.variants if each.available), key=lambda each: each.cents)

    def fields(self) -> dict[str, Any]:
        variants = {each.id: each.fields() for each in self.variants}
        return {"name": self.name, "product_id": self.id, "variants": variants}

    def whole(self) -> object:
        return self.stored, [each.codes for each in self.variants]


@dataclass(frozen=True)
class OrderLine:
    product: Product
    variant: Variant
    quantity: int


@dataclass(frozen=True, eq=False)
class Order(Record):
    status: str
    placed: datetime
    lines: tuple[OrderLine, ...]

    @property
    def cents(self) -> int:
        return sum(line.variant.cents * line.quantity for line in self.lines)

    def fields(self) -> dict[str, Any]:
        return {
            "order_status": self.status,
            "order_date": self.placed.isoformat(),
            "order_total": self.cents / 100,
            "order_id": self.id,
            "order_items": {
                line.variant.id: line.variant.fields() | {"quantity": line.quantity, "available": True}
                for line in self.lines
            },
        }


@dataclass(frozen=True)
class District:
    name: str
    city: str
    zip_code: str
    violent_crime: float
    property_crime: float

    @property
    def location(self) -> str:
        return f"{self.name}, {self.city}"


@dataclass(frozen=True, eq=False)
class Flat(Record):
    name: str
    district: District
    rent: int
    bedrooms: int
    bathrooms: int
    square_feet: int
    furnishing: str
    floor: str
    pets: str
    lease: str
    amenities: tuple[str, ...]
    saved: bool = False

    def fields(self) -> dict[str, Any]:
        return {
            "name": self.name,
            "location": self.district.location,
            "zip_code": self.district.zip_code,
            "price": float(self.rent),
            "bedrooms": self.bedrooms,
            "bathrooms": self.bathrooms,
            # With other types, "a flat" in a prompt would have two readings.
            "property_type": "Apartment",
            "square_footage": self.square_feet,
            "furnished_status": self.furnishing,
            "floor_level": self.floor,
            "pet_policy": self.pets,
            "lease_term": self.lease,
            "apartment_id": self.id,
            "amenities": self.amenities,
        }

    def whole(self) -> object:
        return self.stored, self.saved
