"""Six stations in and around Ghent, as the heat-island page's example."""

import gzip
import io
from pathlib import Path

import pandas as pd

from scripts.packages import from_pypi

STATIONS = {
    "vlinder01": "Melle",
    "vlinder02": "Sterre",
    "vlinder05": "Watersportbaan",
    "vlinder25": "Kluizen",
    "vlinder27": "Ottogracht",
    "vlinder28": "Gentbrugse Meersen",
}
COLUMNS = {
    "Temperatuur": "air temperature (°C)",
    "Vochtigheid": "relative humidity (%)",
    "Windsnelheid": "wind speed at 2 m (km/h)",
    "Windrichting": "wind direction",
}


def write_ghent(path: Path) -> None:
    """Every third reading, unchanged: the frozen ones stay, for the product to find."""
    members = (f"metobs_toolkit/datafiles/demo_{part}file.csv" for part in ("data", "metadata"))
    readings, places = map(io.BytesIO, from_pypi("metobs-toolkit==1.1.1", *members))
    table = pd.read_csv(readings, sep=";").merge(pd.read_csv(places))
    table["time (UTC)"] = pd.to_datetime(table["Datum"] + " " + table["Tijd (UTC)"])
    table["station"] = table["Vlinder"].map(STATIONS)
    table = table[table["station"].notna() & (table["time (UTC)"].dt.minute % 15 == 0)].rename(columns=COLUMNS)
    table = table[["station", "lat", "lon", "time (UTC)", *COLUMNS.values()]]
    path.write_bytes(gzip.compress(table.to_csv(index=False, lineterminator="\n").encode(), mtime=0))
