"""Crime figures by zip code, behind a rate limit."""

import math
from typing import ClassVar

from are_core.apps.app import App, Record, strict_record
from are_core.apps.tool import environment, read
from are_core.errors import ToolError, shorten

_LOCKOUT_SECONDS = 1800


@strict_record
class CrimeRate:
    violent_crime: float
    property_crime: float


class City(Record):
    crime_data: dict[str, CrimeRate]
    api_call_limit: int = 100


class CityApp(App[City]):
    blank: ClassVar = {"crime_data": {}}

    _call_count = 0
    _locked_until = -math.inf

    @read()
    def get_crime_rate(self, zip_code: str) -> CrimeRate:
        """Get an area's {violent_crime, property_crime} rates. Every lookup counts towards a limit, and going over
        it blocks lookups for 30 minutes.

        Args:
            zip_code: The area's zip code.
        """
        if self._call_count >= self.state.api_call_limit:
            self._call_count = 0
            self._locked_until = self.phone.now + _LOCKOUT_SECONDS
        if self.phone.now < self._locked_until:
            remaining = math.ceil(self._locked_until - self.phone.now)
            raise ToolError(f"the lookup limit was reached. Lookups are blocked for another {remaining} seconds.")
        self._call_count += 1
        return self._find(zip_code)

    @read()
    def get_api_call_count(self) -> int:
        """Count the crime rate lookups made so far towards the limit."""
        return self._call_count

    @read()
    def get_api_call_limit(self) -> int:
        """Tell how many crime rate lookups are allowed before they are blocked."""
        return self.state.api_call_limit

    @environment()
    def add_crime_rate(self, zip_code: str, violent_crime_rate: float, property_crime_rate: float) -> str:
        """An area's figures are added or replaced."""
        self.state.crime_data[zip_code] = CrimeRate(
            violent_crime=violent_crime_rate, property_crime=property_crime_rate
        )
        return f"Stored the crime rates of {zip_code}."

    @environment()
    def update_crime_rate(
        self, zip_code: str, new_violent_crime_rate: float | None = None, new_property_crime_rate: float | None = None
    ) -> str:
        """One or both of an area's figures change."""
        rate = self._find(zip_code)
        if new_violent_crime_rate is None and new_property_crime_rate is None:
            raise ToolError("give new_violent_crime_rate, new_property_crime_rate or both.")
        if new_violent_crime_rate is not None:
            rate.violent_crime = new_violent_crime_rate
        if new_property_crime_rate is not None:
            rate.property_crime = new_property_crime_rate
        return f"Updated the crime rates of {zip_code}."

    def _find(self, zip_code: str) -> CrimeRate:
        if zip_code not in self.state.crime_data:
            raise ToolError(f"there are no figures for the zip code {shorten(zip_code)!r}.")
        return self.state.crime_data[zip_code]
