"""A sheet that gives each file, or each named spectrum, its label and other facts."""

import re
from pathlib import Path
from typing import NamedTuple

import numpy as np

from bandwise import limits
from bandwise.columns import names_an_id, spelling_key
from bandwise.errors import BandwiseError
from bandwise.io.cells import as_typed, headed
from bandwise.io.excel import worksheets
from bandwise.io.formats import is_workbook, start_of
from bandwise.io.grid import Row, cell_at, column_name, decoded, filled, is_comment, sheet_grid
from bandwise.wording import counted, listed


class Matched(NamedTuple):
    columns: dict[str, np.ndarray]
    """The sheet's other columns, with a cell for each spectrum."""
    notes: list[str]


def label_tables(path: Path) -> list[list[Row]]:
    """The rows that are not blank, for each sheet of a workbook or for a text file."""
    try:
        limits.check_bytes(path.stat().st_size)
        if is_workbook(path, start_of(path)):
            grids = list(worksheets(path).values())
        else:
            grids = [sheet_grid(decoded(path.read_bytes()))]
        return [[list(map(as_typed, row)) for row in grid.rows() if filled(row)] for grid in grids]
    except OSError as error:
        raise BandwiseError(
            f"{path}: cannot be opened ({error.strerror}). Check --labels."
        ) from error
    except BandwiseError as error:
        raise BandwiseError(f"{path}: {error}") from error


def matched(tables: list[list[Row]], source: str, names: list[list[str]]) -> Matched:
    """`names` holds, for each spectrum, what the sheet might call it: the likeliest first."""
    aliases = [[alias for name in own for alias in _aliases(name)] for own in names]
    known = {alias for own in aliases for alias in own}
    count, _, rows, key = max(
        (
            (
                len(known & {_key(cell_at(row, c)) for row in rows}),
                -c if _is_count(rows, c) else 1,
                rows,
                c,
            )
            for rows in tables
            for c in range(min(max(map(len, rows), default=0), 50))
        ),
        key=lambda choice: choice[:2],
        default=(0, 0, [], 0),
    )
    if not count:
        raise BandwiseError(
            f"{source}: names none of the spectra. It needs a column of names such as "
            f"'{names[0][0]}', and a column of labels."
        )
    header, body = _split(rows, key, known)
    width = max(map(len, body))
    others = [c for c in range(width) if c != key and any(cell_at(row, c) for row in body)]
    others = [c for c in others if cell_at(header, c) or len(others) == 1 or not _is_count(body, c)]
    entries: dict[str, Row] = {}
    for row in body:
        first = entries.setdefault(_key(row[key]), row)
        for c in others:
            if spelling_key(cell_at(first, c)) != spelling_key(cell_at(row, c)) and not _is_count(
                body, c
            ):
                raise BandwiseError(
                    f"{source}: lists '{row[key].strip()}' twice, with '{cell_at(first, c)}' and "
                    f"'{cell_at(row, c)}'. Keep one row, or add each file's folder to its name."
                )
    _shorten_paths(entries, known)
    partners = [next((entries[alias] for alias in own if alias in entries), []) for own in aliases]
    titles = headed([cell_at(header, c) or f"column {column_name(c)}" for c in others])
    columns = {
        t: np.array([cell_at(row, c) for row in partners])
        for t, c in zip(titles, others, strict=True)
    }
    used = {_key(row[key]) for row in partners if row}
    unlisted = [own[0] for own, row in zip(names, partners, strict=True) if not row]
    unused = [row[key].strip() for row in body if _key(row[key]) not in used]
    notes = [f"{source}: has no row for {listed(unlisted)}."] * bool(unlisted)
    if unused:
        notes.append(
            f"{source}: no spectrum goes with {counted(len(unused), 'row')}: {listed(unused)}."
        )
    return Matched(columns, notes)


def _key(name: str) -> str:
    """Excel turns 007 into 7, and Windows does not mind case or the direction of a slash."""
    key = spelling_key(name).replace("\\", "/").removeprefix("./")
    return key.lstrip("0") or "0" if key.isdigit() else key


def _aliases(name: str) -> list[str]:
    base = name.rpartition("/")[2]
    forms = (name, re.sub(r"\.\w+$", "", name), base, re.sub(r"\.\w+$", "", base))
    return [_key(form) for form in forms if form]


def _shorten_paths(entries: dict[str, Row], known: set[str]) -> None:
    """Let `c:/data/olive/a.csv` stand for `olive/a.csv`."""
    for key, row in list(entries.items()):
        while key and key not in known:
            key = key.partition("/")[2]
        entries.setdefault(key, row)


def _split(rows: list[Row], key: int, known: set[str]) -> tuple[Row, list[Row]]:
    """The header, which may be missing or lie beneath a title, and the entries."""
    first = next(i for i, row in enumerate(rows) if _key(cell_at(row, key)) in known)
    above = [i for i in range(first) if cell_at(rows[i], key) and len(filled(rows[i])) > 1]
    later = {spelling_key(cell) for row in rows[first:] for cell in filled(row)}
    titled = [i for i in above if names_an_id(rows[i][key])] or [
        i
        for i in above
        if not re.search(r"\.\w+$|\d", rows[i][key])
        and later.isdisjoint(map(spelling_key, rows[i]))
    ]
    start = titled[-1] + 1 if titled else min([*above, first])
    header = rows[start - 1] if titled else []
    return header, [
        row
        for row in rows[start:]
        if cell_at(row, key) and row != header and (_key(row[key]) in known or not is_comment(row))
    ]


def _is_count(rows: list[Row], column: int) -> bool:
    """An index that a program added."""
    cells = [cell_at(row, column) for row in rows[-20:]]
    return (
        len(cells) > 2
        and all(map(str.isdecimal, cells))
        and (np.diff(np.array(cells, float)) == 1).all().item()
    )
