"""Telling how far long work has come."""

from collections.abc import Callable

Progress = Callable[[float, str], None]
"""Hears the share of the work that is done, and what is being done. It may raise, to stop the work."""


def silent(share: float, doing: str) -> None:
    """Progress that nobody watches."""


def during(progress: Progress, start: float, length: float) -> Progress:
    """For a part of the work that begins at the share ``start``, and is ``length`` of the whole."""
    return lambda share, doing: progress(start + length * share, doing)
