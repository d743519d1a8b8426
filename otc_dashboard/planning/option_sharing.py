"""One set of reading options for several files: each option goes to the files that it can be meant for."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import TypeVar

from otc_dashboard.errors import InputError
from otc_dashboard.readers.options import ReadOptions

R = TypeVar("R")
Read = Callable[[ReadOptions], R]
_OWNERS = ("grid", "stations", "index")


def without(options: ReadOptions, option: str, read: Read[R]) -> R:
    """Read without an option that is meant for another file, unless this one asks for it."""
    try:
        return read(options.but(**{option: None}))
    except InputError as error:
        asked = [problem.option for problem in getattr(error, "problems", [error])]
        if option not in asked or getattr(options, option) is None:
            raise
    return read(options)


def is_column(name: str | None, tables: Sequence[Path], options: ReadOptions) -> bool:
    if not name or not tables:
        return False
    from otc_dashboard.readers.tables import read_table

    for path in tables:
        with suppress(InputError):
            if read_table(path, options).find(name):
                return True
    return False


class Units:
    """Hands out ``--unit``. One written as ``grid.wind_speed=m/s`` goes to that reader alone.

    Any other goes to the first reader that cannot do without it, or else to the last.
    """

    def __init__(self, options: ReadOptions, last: str) -> None:
        self.given, self.last = options.unit, last
        self.free = {key: unit for key, unit in self.given.items() if key.partition(".")[0] not in _OWNERS}

    def read(self, owner: str, options: ReadOptions, read: Read[R]) -> R:
        own = {key.removeprefix(f"{owner}."): unit for key, unit in self.given.items() if key.split(".")[0] == owner}
        taken = dict(self.free)
        if owner == self.last:
            return read(options.but(unit=taken | own))
        with suppress(InputError):
            return read(options.but(unit=own))
        for key in self.free:
            with suppress(InputError):
                read(options.but(unit={other: unit for other, unit in taken.items() if other != key} | own))
                del taken[key]
        result = read(options.but(unit=taken | own))
        self.free = {key: unit for key, unit in self.free.items() if key not in taken}
        return result
