"""Rebuild the files in ``data/``: ``python -m scripts.build_demo``. Needs npm and pip."""

import numpy as np

from otc_dashboard.files import replacing, shipped
from scripts.ghent import write_ghent
from scripts.singapore_climate import surface, write_april
from scripts.singapore_zones import addresses, subzones, with_people, write_zones

SEED = 2016


def main() -> None:
    people, weather = np.random.default_rng(SEED).spawn(2)
    homes = addresses()
    zones = with_people(subzones(), homes, people)
    with replacing(shipped("data") / "singapore_zones.gpkg") as path:
        write_zones(zones, path)
    with replacing(shipped("data") / "singapore_april.nc") as path:
        write_april(surface(zones, homes), weather, path)
    with replacing(shipped("data") / "ghent_stations.csv.gz") as path:
        write_ghent(path)


if __name__ == "__main__":
    main()
