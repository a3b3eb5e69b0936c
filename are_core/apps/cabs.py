"""Ordering rides."""

from typing import Any, ClassVar, Literal

from pydantic import Field, model_validator

from are_core.apps.app import App, Record, page, strict_record
from are_core.apps.checks import FreeText, equal, same_time
from are_core.apps.tool import Notice, environment, read, write
from are_core.base.dates import parse_date
from are_core.errors import ToolError, unknown

_CANCELLED = Notice("medium", "a ride is cancelled", "The ride was cancelled.")
_PRICE_DRIFT_PER_HOUR = 0.01
_MAX_PRICE_DRIFT = 0.15


@strict_record
class Ride:
    ride_id: str
    status: str | None = None
    service_type: str
    start_location: str
    end_location: str
    price: float
    duration: float | None = None
    time_stamp: float
    distance_km: float
    delay: float | None = None
    delay_history: list[dict[str, float | None]] | None = Field(default_factory=list)
    cab_app: Any = Field(default=None, exclude=True)
    seed: Any = Field(default=None, exclude=True)


class Service(Record):
    nb_seats: int
    price_per_km: float
    base_delay_min: float
    max_distance_km: float


class Rides(Record):
    ride_history: list[Ride]
    quotation_history: list[Ride] = Field(default_factory=list)
    d_service_config: dict[str, Service] = Field(default_factory=dict)

    @model_validator(mode="after")
    def _default_services(self) -> "Rides":
        self.d_service_config = self.d_service_config or {
            "Default": Service(nb_seats=4, price_per_km=1.0, base_delay_min=5, max_distance_km=25),
            "Premium": Service(nb_seats=4, price_per_km=2.0, base_delay_min=3, max_distance_km=25),
            "Van": Service(nb_seats=6, price_per_km=1.5, base_delay_min=7, max_distance_km=25),
        }
        return self


class CabApp(App[Rides]):
    blank: ClassVar = {"ride_history": []}

    # Not part of the state: no ride is current after loading, whatever the history says.
    _current_ride: Ride | None = None

    @read()
    def get_quotation(
        self, start_location: str, end_location: str, service_type: str, ride_time: str | None = None
    ) -> Ride:
        """Quote a ride without booking it. The quote has price, distance_km, duration (minutes) and delay (minutes
        until pickup).

        Args:
            start_location: The pickup address.
            end_location: The destination address.
            service_type: Exactly Default (4 seats), Premium (4 seats) or Van (6 seats).
            ride_time: The pickup time, as YYYY-MM-DD HH:MM:SS (UTC). Omit it for now.
        """
        services = self.state.d_service_config
        if service_type not in services:
            raise ToolError(unknown("service_type", service_type, services))
        service = services[service_type]
        pickup_time = self.phone.now if ride_time is None else parse_date(ride_time)
        route = (start_location, end_location)
        earlier = [each for each in self.state.quotation_history if (each.start_location, each.end_location) == route]
        distance_km = earlier[0].distance_km if earlier else self.phone.seed.random("distance", route).uniform(5, 20)
        if distance_km > service.max_distance_km:
            raise ToolError(f"{service_type} goes up to {service.max_distance_km:g} km, not {distance_km:.1f} km.")
        chance = self.new_random(f"quote {route} {service_type}")
        price = distance_km * service.price_per_km
        if first := next((each for each in earlier if each.service_type == service_type), None):
            drift = min(abs(pickup_time - first.time_stamp) / 3600 * _PRICE_DRIFT_PER_HOUR, _MAX_PRICE_DRIFT)
            price = first.price * (1 + chance.uniform(-drift, drift))
        quote = Ride(
            ride_id=self.new_id(),
            service_type=service_type,
            start_location=start_location,
            end_location=end_location,
            price=price,
            delay=service.base_delay_min + chance.randint(1, 5),
            duration=distance_km * 1.2 + chance.uniform(0, 10),
            time_stamp=pickup_time,
            distance_km=distance_km,
        )
        self.state.quotation_history.append(quote)
        return quote

    @read()
    def list_rides(self, start_location: str, end_location: str, ride_time: str | None = None) -> list[Ride]:
        """Quote a ride with every service, without booking. Fails if the trip is too long for any one of them.

        Args:
            start_location: The pickup address.
            end_location: The destination address.
            ride_time: The pickup time, as YYYY-MM-DD HH:MM:SS (UTC). Omit it for now.
        """
        services = self.state.d_service_config
        return [self.get_quotation(start_location, end_location, service, ride_time) for service in services]

    @write({"service_type": equal, "ride_time": same_time}, FreeText(("start_location", "end_location"), ("cab",)))
    def order_ride(
        self, start_location: str, end_location: str, service_type: str, ride_time: str | None = None
    ) -> Ride:
        """Book a ride, add it to the history and return it. It is quoted afresh, so its price and times can differ from
        an earlier quote's. Only one ride can be booked at a time, even for different days.

        Args:
            start_location: The pickup address.
            end_location: The destination address.
            service_type: Exactly Default (4 seats), Premium (4 seats) or Van (6 seats).
            ride_time: The pickup time, as YYYY-MM-DD HH:MM:SS (UTC). Omit it for a ride right now.
        """
        if self._current_ride is not None:
            raise ToolError("a ride is already booked. It has to end or be cancelled first.")
        ride = self.get_quotation(start_location, end_location, service_type, ride_time)
        ride.status = "BOOKED"
        ride.delay_history = [{"delay": ride.delay, "time_stamp": ride.time_stamp}]
        self.state.ride_history.append(ride)
        self._current_ride = ride
        return ride

    @write({}, notice=_CANCELLED)
    def user_cancel_ride(self) -> str:
        """Cancel the ride that is currently booked. It stays in the history as CANCELLED. Fails if there is none."""
        return self.cancel_ride("user")

    @read()
    def get_current_ride_status(self) -> Ride:
        """Get the ride that is currently booked, with its status and delay (minutes until pickup). Fails if there is
        none. Rides from before this conversation are only in the history.
        """
        ride = self._require_ride()
        history = ride.delay_history or []
        minutes_waited = max(self.phone.now - ride.time_stamp, 0) / 60
        ride.delay = max((history[0]["delay"] or 0) - minutes_waited, 0)
        ride.delay_history = [*history, {"delay": ride.delay, "time_stamp": self.phone.now}]
        return ride

    @read()
    def get_ride(self, idx: int) -> Ride:
        """Get one ride from the history. Its time_stamp is the pickup time in Unix seconds.

        Args:
            idx: The ride's position in the history, from 0.
        """
        history = self.state.ride_history
        if not 0 <= idx < len(history):
            raise ToolError(f"there is no position {idx} in the history, which holds {len(history)} rides.")
        return history[idx]

    @read()
    def get_ride_history(self, offset: int = 0, limit: int = 10) -> dict[str, Any]:
        """List the user's rides a page at a time. Returns {rides: {position: ride}, range, total}.

        Args:
            offset: How many rides to skip.
            limit: The most rides to return.
        """
        rides, span = page(self.state.ride_history, offset, limit)
        return {"rides": dict(enumerate(rides, offset)), "range": span, "total": len(self.state.ride_history)}

    @read()
    def get_ride_history_length(self) -> int:
        """Count the rides in the user's history."""
        return len(self.state.ride_history)

    @environment(_CANCELLED)
    def cancel_ride(self, who_cancel: Literal["driver", "user"] = "driver", message: str | None = None) -> str:
        """The current ride is cancelled."""
        self._finish("CANCELLED")
        return message or f"The {who_cancel} cancelled the ride."

    @environment(Notice("medium", "a ride ends", "The ride has ended."))
    def end_ride(self) -> str:
        """The current ride arrives."""
        self._finish("COMPLETED")
        return "The ride has ended."

    @environment(Notice("high", "a ride's status changes", "The ride's status has changed."))
    def update_ride_status(
        self, status: Literal["DELAYED", "IN_PROGRESS", "ARRIVED_AT_PICKUP"], message: str | None = None
    ) -> str:
        """The current ride's status changes."""
        self._require_ride().status = status
        return f"The ride is now {status}. {message or ''}".strip()

    @environment()
    def add_new_ride(
        self,
        service_type: str,
        start_location: str,
        end_location: str,
        price: float,
        duration: float = 0.0,
        time_stamp: float = 0.0,
        distance_km: float = 0.0,
    ) -> str:
        """A booked ride joins the history without becoming the current one."""
        ride = Ride(
            ride_id=self.new_id(),
            status="BOOKED",
            service_type=service_type,
            start_location=start_location,
            end_location=end_location,
            price=price,
            duration=duration,
            time_stamp=time_stamp,
            distance_km=distance_km,
        )
        self.state.ride_history.append(ride)
        self.state.quotation_history.append(ride)
        return ride.ride_id

    def _require_ride(self) -> Ride:
        if self._current_ride is None:
            raise ToolError("no ride is currently booked.")
        return self._current_ride

    def _finish(self, status: str) -> None:
        self._require_ride().status = status
        self._current_ride = None
