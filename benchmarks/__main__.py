"""``python -m benchmarks [peers] [features]``: run the benchmarks and write their tables into ``docs/speed.md``."""

import os
import platform
import re
import sys
import tempfile
from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import Path

from benchmarks import browser, features, stages
from benchmarks.stages import City

_PAGE = Path(__file__).parents[1] / "docs" / "speed.md"


def _peers(cities: tuple[City, City], folder: Path) -> Iterator[list[str]]:
    yield ["Stage", "Ours", "Peer or floor", "Its time", "Ratio", "Target", "Result"]
    for row in chain(browser.rows(folder), stages.rows(cities)):
        yield row.cells()


def _hardware() -> str:
    info = Path("/proc/cpuinfo")
    names = re.findall(r"model name\s*:\s*(.*)", info.read_text()) if info.exists() else []
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    processor = names[0] if names else platform.machine()
    return f"{cores} cores of {processor}, {platform.system()}, Python {platform.python_version()}"


def _write(name: str, rows: Iterable[list[str]]) -> None:
    lines = []
    for cells in rows:
        lines.append(f"| {' | '.join(cells)} |")
        print(lines[-1], flush=True)
    lines.insert(1, "|---" * lines[0].count(" |") + "|")
    start, end = f"<!-- {name} -->", f"<!-- end of {name} -->"
    before, _, rest = _PAGE.read_text("utf-8").partition(start)
    table = "\n".join([start, *lines, "", f"Measured on {_hardware()}.", end])
    _PAGE.write_text(before + table + rest.partition(end)[2], "utf-8")


def main(names: list[str]) -> None:
    tables = {"peers": _peers, "features": features.table}
    if unknown := set(names) - set(tables):
        raise SystemExit(f"There is no table named {unknown.pop()}. Choose from {', '.join(tables)}.")
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        cities = stages.cities(Path(folder))
        for name in names or tables:
            _write(name, tables[name](cities, Path(folder)))


main(sys.argv[1:])
