"""Results to stdout; notices and progress to stderr. Users' text is never markup or a command."""

import json
import re
import sys
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

from bandwise.utils.progress import Progress, silent

if TYPE_CHECKING:
    import pandas as pd

_CONTROL = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def plain(text: object) -> str:
    """Text with its control characters spelled out, so that a terminal shows and not obeys it."""
    return _CONTROL.sub(lambda match: ascii(match[0])[1:-1], str(text))


def show(text: object = "") -> None:
    print(plain(text))


def notice(text: object) -> None:
    print(plain(text), file=sys.stderr)


def show_notes(notes: Iterable[str]) -> None:
    for note in notes:
        notice(f"Note: {note}")


def show_json(document: Any) -> None:
    print(json.dumps(document, indent=2, allow_nan=False))


def show_fields(fields: Mapping[str, Any]) -> None:
    """Names and values in two columns. Empty values are left out."""
    width = max(map(len, fields))
    for name, value in fields.items():
        if isinstance(value, Mapping):
            value = [f"{key} {_cell(item)}" for key, item in value.items()]
        text = ", ".join(map(_cell, value)) if isinstance(value, list | tuple) else _cell(value)
        if text:
            show(f"{name.replace('_', ' '):<{width}}  {text}")


def show_table(table: "pd.DataFrame", title: str = "", percent: Collection[str] = ()) -> None:
    """A table without its index, numbers to the right. `percent` names columns of shares.

    Rich's own tables take a second per thousand rows, and cut long names short.
    """
    from rich.cells import cell_len

    columns = []
    for name, column in table.items():
        header = plain(name)
        if " " not in header:
            header = header.replace("_", " ")
        cells = [header, *(_cell(value, name in percent) for value in column)]
        widths = [cell_len(cell) for cell in cells]
        widest = max(widths)
        gaps = [" " * (widest - width) for width in widths]
        if column.dtype.kind in "iuf":
            padded = [gap + cell for cell, gap in zip(cells, gaps, strict=True)]
        else:
            padded = [cell + gap for cell, gap in zip(cells, gaps, strict=True)]
        columns.append([padded[0], "-" * widest, *padded[1:]])
    if title:
        show(f"\n{title}")
    print("\n".join("  ".join(row).rstrip() for row in zip(*columns, strict=True)))


def _cell(value: Any, percent: bool = False) -> str:
    is_nan = value != value
    if value is None or is_nan:
        return ""
    if isinstance(value, float):
        return f"{value:.1%}" if percent else f"{value:.6g}"
    return plain(value).replace("\n", " ")


@contextmanager
def progress_bars() -> Iterator[Progress]:
    """One bar per stage while the block runs, if a person is watching."""
    if not sys.stderr.isatty():
        yield silent
        return
    from rich import progress
    from rich.console import Console

    parts = (
        progress.TextColumn("{task.description}", markup=False),
        progress.BarColumn(),
        progress.MofNCompleteColumn(),
        progress.TimeElapsedColumn(),
    )
    with progress.Progress(*parts, console=Console(stderr=True), transient=True) as bars:
        tasks: dict[str, progress.TaskID] = {}

        def update(stage: str, done: int, total: int) -> None:
            if stage not in tasks:
                tasks[stage] = bars.add_task(plain(stage))
            bars.update(tasks[stage], completed=done, total=total or None)

        yield update
