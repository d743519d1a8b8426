"""What one file holds, as plain values that JSON can carry."""

from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

from otc_dashboard.errors import InputError
from otc_dashboard.readers import describe
from otc_dashboard.readers.climate.reading import read_climate
from otc_dashboard.readers.index_table import read_index_table
from otc_dashboard.readers.kinds import form_of, not_understood
from otc_dashboard.readers.options import ReadOptions
from otc_dashboard.readers.stats import read_stats
from otc_dashboard.readers.tables import read_table
from otc_dashboard.readers.zones import read_layer


def inspect_files(paths: Sequence[Path], options: ReadOptions) -> dict[str, Any]:
    """Several files are read as one climate, or as one network of stations."""
    path, forms = paths[0], {form_of(path) for path in paths}
    if "grid" in forms or (forms == {"raster"} and options.variable):
        return describe.describe_climate(read_climate(paths, options))
    from otc_dashboard.planning.store import archive

    if forms == {"table"}:
        return _tables(paths, options)
    if len(paths) > 1:
        raise InputError("Only the files of one climate, or of one network of stations, are inspected together.")
    if archive.is_study(path):
        return {"kind": "study", "source": path.name, **asdict(archive.read_entry(path)), "notes": []}
    if forms == {"shapes"}:
        return describe.describe_layer(read_layer(path, options))
    if forms == {"raster"}:
        return describe.describe_raster(path, options)
    raise not_understood(path)


def _tables(paths: Sequence[Path], options: ReadOptions) -> dict[str, Any]:
    from otc_dashboard.planning.stations import sound_stations

    found = describe.describe_table(read_table(paths[0], options))
    if len(paths) > 1 or found["kind"] == "stations":
        return describe.describe_stations(sound_stations(paths, options))
    if found["kind"] == "zone statistics":
        return found | {"notes": list(read_stats(paths[0], options).notes)}
    if found["kind"] == "index table":
        table = read_index_table(paths[0], options)
        return found | {"inputs": list(table.variables), "entries": len(table.values), "notes": list(table.notes)}
    return found
