"""Weather stations: their tables, their hourly means and a grid between them."""

from otc_dashboard.readers.stations.grid import to_grid
from otc_dashboard.readers.stations.reading import read_stations
from otc_dashboard.readers.stations.steps import hourly

__all__ = ["hourly", "read_stations", "to_grid"]
