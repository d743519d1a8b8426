"""Gridded climate in any of its formats, as one ``Climate``. A format's library is imported when a file needs it."""

from otc_dashboard.readers.climate.describing import describe_climate
from otc_dashboard.readers.climate.formats import is_climate_file
from otc_dashboard.readers.climate.merging import merge
from otc_dashboard.readers.climate.reading import read_climate

__all__ = ["describe_climate", "is_climate_file", "merge", "read_climate"]
