"""Ignoring a library's warning in one thread, where it cannot be avoided.

`warnings.catch_warnings` replaces the filters of all threads, and two that overlap leave the wrong
filters behind.
"""

import threading
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any


class _InThisThread:
    """Stands in a filter for the pattern of the message."""

    def __init__(self, beginnings: tuple[str, ...]) -> None:
        self.beginnings = beginnings
        self.thread: int | None = threading.get_ident()

    def match(self, message: str) -> bool:
        return threading.get_ident() == self.thread and message.startswith(self.beginnings)


@contextmanager
def ignoring_warnings(*beginnings: str) -> Iterator[None]:
    """Inside, this thread's warnings that start with one of `beginnings` are dropped."""
    pattern = _InThisThread(beginnings)
    rule = ("ignore", pattern, Warning, None, 0)
    filters: Any = warnings.filters
    filters.insert(0, rule)
    try:
        yield
    finally:
        pattern.thread = None  # another thread may have copied the filters meanwhile
        with suppress(ValueError):
            filters.remove(rule)
