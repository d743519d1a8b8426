"""Gridded climate in any of its formats, as one ``Climate``. A format's library is imported when a file needs it."""

from otc_dashboard.readers.climate.reading import read_climate

__all__ = ["read_climate"]
