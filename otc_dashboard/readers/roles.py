"""What a file can be for in a study."""

from typing import Literal

Role = Literal["climate", "stations", "zones", "population", "stats", "index_table", "unused"]

ROLES: dict[Role, str] = {
    "climate": "Climate grid",
    "stations": "Stations",
    "zones": "Zones",
    "population": "People",
    "stats": "Zone statistics",
    "index_table": "Own index",
    "unused": "Not used",
}
