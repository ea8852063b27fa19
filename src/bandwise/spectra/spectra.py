"""Spectra: measured values on one axis, with what is known about each row."""

import re
from collections.abc import Mapping, Sequence
from copy import copy
from typing import TYPE_CHECKING, Any, Self, TypeVar

import numpy as np
from numpy.typing import ArrayLike

from bandwise.errors import BandwiseError, Option
from bandwise.limits import check_size
from bandwise.utils.wording import counted, listed, span

if TYPE_CHECKING:
    from pandas import DataFrame

UNITS = ("cm-1", "nm")
KINDS = ("absorbance", "transmittance", "reflectance", "kubelka-munk", "intensity")
RATIOS = ("transmittance", "reflectance")

PLACEHOLDER = re.compile(r"(?:^|: )(?:row|column|spectrum) \d+$")
"""The name of a spectrum that has none. It tells where the spectrum is, not which sample."""
REPEAT_MARK = re.compile(
    r"(?i)(?:\s*\(\d{1,2}\)|(?:[-_ .]+|(?<=\d))\(?(?:copy|kopie|copia|copie|redo|redone|retry|rerun"
    r"|retest|rescan|remeasured?|repeat(?:ed)?|again|dup(?:licate)?|bis)[-_ ]?\d{0,2}\)?)+$"
)
"""What a person or a file manager adds to the name of a second measurement."""
_ADDED_PLACE = re.compile(r" \((?:row|column|spectrum) \d+\)$")


class Spectra:
    """Spectra in rows, on an ascending axis.

    Parameters
    ----------
    values : array-like of shape (n_spectra, n_points)
        A DataFrame also supplies the axis from its columns, and the names from its index.
    axis : array-like of shape (n_points,), optional
        The wavenumbers or wavelengths, in any order. By default the points are numbered from 0.
    unit : {"cm-1", "nm"}, optional
    kind : {"absorbance", "transmittance", "reflectance", "kubelka-munk", "intensity"}, optional
        Transmittance and reflectance in percent become fractions.
    labels : array-like of shape (n_spectra,), optional
        The classes. They are held as text, as are the groups, names and metadata.
    groups : array-like of shape (n_spectra,), optional
        The replicates of a sample share a group.
    names : array-like of shape (n_spectra,), optional
        By default "row 1", "row 2" and so on.
    metadata : mapping of str to array-like of shape (n_spectra,), optional
        The other columns of a table, by their titles.
    notes : sequence of str
        What was assumed or left out on the way here.
    source : str
        What messages call these spectra.
    """

    def __init__(
        self,
        values: ArrayLike,
        axis: ArrayLike | None = None,
        unit: str | None = None,
        kind: str | None = None,
        labels: ArrayLike | None = None,
        groups: ArrayLike | None = None,
        names: ArrayLike | None = None,
        metadata: Mapping[str, ArrayLike] | None = None,
        notes: Sequence[str] = (),
        source: str = "spectra",
    ) -> None:
        self.source = source
        self.files: tuple[str, ...] = ()
        self.notes = tuple(notes)
        self.unit = checked_name(unit, UNITS, "unit")
        self.kind = checked_name(kind, KINDS, "kind")
        axis, names = _from_frame(values, axis, names)
        self.values: np.ndarray = _matrix(values, source)
        self.axis: np.ndarray = _axis(axis, self.values.shape[1], source)
        self.names: np.ndarray = self._named(names)
        self.labels = None if labels is None else self._text(labels, "labels")
        self.groups = None if groups is None else self._text(groups, "groups")
        columns = {} if metadata is None else metadata
        self.metadata = {str(name): self._text(cells, name) for name, cells in columns.items()}
        self._check_finite()
        self._sort_axis()
        if self.kind in RATIOS:
            self.values = as_fractions(self.values, in_percent(self.values))

    def __len__(self) -> int:
        return len(self.values)

    def __getitem__(self, rows: Any) -> Self:
        """The chosen rows: an index, a slice, a list of indices or a mask."""
        if not isinstance(rows, slice):
            rows = np.atleast_1d(np.arange(len(self))[rows])
        return self.replace(
            values=self.values[rows],
            names=self.names[rows],
            labels=None if self.labels is None else self.labels[rows],
            groups=None if self.groups is None else self.groups[rows],
            metadata={name: cells[rows] for name, cells in self.metadata.items()},
        )

    def __repr__(self) -> str:
        facts = [f"{counted(len(self))} x {counted(len(self.axis), 'point')}"]
        facts += [span(self.axis, self.unit), self.kind or "kind not stated"]
        if self.labels is not None:
            facts.append(counted(len(set(self.labels) - {""}), "class", "classes"))
        if self.groups is not None:
            facts.append(counted(len(set(self.groups)), "group"))
        return f"<Spectra: {', '.join(facts)}>"

    def replace(self, **changes: Any) -> Self:
        """A copy with some attributes changed.

        Parameters
        ----------
        **changes
            New values by attribute name. They are not checked.
        """
        changed = copy(self)
        vars(changed).update(changes)
        return changed

    def at(self, points: np.ndarray | slice) -> Self:
        """The spectra at some of their points.

        Parameters
        ----------
        points : ndarray of int or slice
            Ascending column numbers.
        """
        if len(self.axis[points]) == len(self.axis):
            return self
        return self.replace(values=self.values[:, points], axis=self.axis[points])

    def noting(self, *notes: str) -> Self:
        """A copy with more notes.

        Parameters
        ----------
        *notes : str
            Sentences on what was assumed or left out.
        """
        return self.replace(notes=(*self.notes, *notes))

    def to_frame(self) -> "DataFrame":
        """A copy as a table, from which `bandwise.read` gives the same spectra again.

        Returns
        -------
        DataFrame
            A row for each spectrum. The columns are "name", "label", "group", the metadata, "unit"
            and "kind", as far as they are known. Then each point has a column, whose title is its
            position as a float.
        """
        from bandwise.spectra.frames import frame_of

        return frame_of(self)

    def averaged(self) -> Self:
        """One mean spectrum per group, named after it. Classes within a group stay apart."""
        if self.groups is None:
            raise BandwiseError(
                "has no groups to average.", "Give {}.", Option("group"), source=self.source
            )
        groups = np.where(self.groups == "", self.names, self.groups)
        keys = zip(groups, *self._kept_apart(), strict=True)
        members: dict[tuple[str, ...], list[int]] = {}
        for row, key in enumerate(keys):
            members.setdefault(key, []).append(row)
        first = [rows[0] for rows in members.values()]
        means = np.array([self.values[rows].mean(axis=0) for rows in members.values()])
        averaged = self[first].replace(values=means, names=groups[first])
        return averaged.noting(f"Averaged {counted(len(self))} by group, into {len(means):,}.")

    def _kept_apart(self) -> list[np.ndarray]:
        """The columns in which rows must agree to be averaged."""
        return [] if self.labels is None else [self.labels]

    def _text(self, cells: ArrayLike, what: str) -> np.ndarray:
        column = as_text(cells)
        if column.shape != (len(self),):
            raise BandwiseError(
                f"{counted(len(self))} but {column.size:,} {what}.",
                "Give one for each row, with the spectra in rows.",
                source=self.source,
            )
        return column

    def _named(self, names: ArrayLike | None) -> np.ndarray:
        given = [""] * len(self) if names is None else self._text(names, "names").tolist()
        return np.array([name or f"row {row}" for row, name in enumerate(given, start=1)])

    def _check_finite(self) -> None:
        finite = np.isfinite(self.values)
        if not finite.all():
            row, point = np.unravel_index(finite.argmin(), finite.shape)
            raise BandwiseError(
                f"'{self.names[row]}' has {self.values[row, point]} at "
                f"{self.axis[point]:g}, where a number is needed.",
                "Fill it in, or leave it out.",
                source=self.source,
            )

    def _sort_axis(self) -> None:
        if (self.axis[1:] > self.axis[:-1]).all():
            return
        if (self.axis[1:] < self.axis[:-1]).all():
            self.axis = self.axis[::-1].copy()
            self.values = self.values[:, ::-1].copy()
            return
        order = np.argsort(self.axis, kind="stable")
        positions, starts, counts = np.unique(
            self.axis[order], return_index=True, return_counts=True
        )
        if counts.max() > 1:
            self.notes += (f"{self.source}: {averaged_repeats(self.axis)}",)
        self.axis = positions
        self.values = np.add.reduceat(self.values[:, order], starts, axis=1) / counts


AnySpectra = TypeVar("AnySpectra", bound=Spectra)


def with_place(name: str, place: str) -> str:
    """A name that several spectra share, with the place that tells this one from the others."""
    return f"{name} ({place})"


def without_place(name: str) -> str:
    """The name as it was before `with_place`."""
    return _ADDED_PLACE.sub("", name)


def sample_name(name: str) -> str:
    """What a spectrum's name says of its sample. A mere place says nothing, and gives a blank."""
    return "" if PLACEHOLDER.search(name) else without_place(name)


def is_flat(values: np.ndarray) -> np.ndarray:
    """For each row, whether it is constant to within rounding."""
    low, high = values.min(axis=1), values.max(axis=1)
    return high - low <= 1e-9 * np.maximum(np.abs(low), np.abs(high))


def rows_in_percent(ratios: np.ndarray) -> np.ndarray:
    """Which rows of transmittance or reflectance cannot be fractions. Spikes decide nothing."""
    return np.count_nonzero(ratios > 2, axis=1) > 0.1 * ratios.shape[1]


def in_percent(ratios: np.ndarray) -> bool:
    """Whether as many of a file's rows are surely percentages as could be fractions."""
    n_percent = np.count_nonzero(rows_in_percent(ratios))
    n_fractions = np.count_nonzero(np.mean(ratios > 1.25, axis=1) <= 0.1)
    return bool(n_percent and n_percent >= n_fractions)


def as_fractions(ratios: np.ndarray, percent: bool) -> np.ndarray:
    """A file's ratios as fractions. If it is not in `percent`, some of its rows may still be."""
    if percent:
        return ratios / 100
    odd = rows_in_percent(ratios)
    return ratios / np.where(odd, 100, 1)[:, None] if odd.any() else ratios


def averaged_repeats(axis: np.ndarray) -> str:
    """The note for an axis that has some positions more than once."""
    positions, counts = np.unique(axis, return_counts=True)
    repeated = listed(f"{position:g}" for position in positions[counts > 1])
    return f"averaged the values at repeated positions {repeated}."


def checked_name(name: str | None, choices: Sequence[str], what: str) -> str | None:
    """The one of `choices` that a user means by `name`, for the option called `what`."""
    if name is None:
        return None
    spelt = str(name).strip().lower()
    spelt = {"1/cm": "cm-1", "cm^-1": "cm-1", "cm\u207b\u00b9": "cm-1"}.get(spelt, spelt)
    if spelt not in choices:
        raise BandwiseError(
            f"'{name}' is not a {what}.", "Choose {} from {}.", Option(what), listed(choices)
        )
    return spelt


def as_text(cells: Any) -> np.ndarray:
    """Cells as a user would type them: a missing one is blank, and 3.0 is 3."""
    if isinstance(cells, np.ndarray) and cells.dtype.kind in "USiub":
        return cells.astype(str, copy=False)
    items = np.asarray(cells, dtype=object)
    return np.array([cell_text(cell) for cell in items.ravel()], dtype=str).reshape(items.shape)


def cell_text(cell: object) -> str:
    """One cell as `as_text` gives it."""
    if isinstance(cell, str):
        return cell
    text = "" if cell is None else str(cell)
    return "" if text in ("nan", "<NA>", "NaT") else text.removesuffix(".0")


def _from_frame(frame: Any, axis: Any, names: Any) -> tuple[Any, Any]:
    if not hasattr(frame, "columns") or not hasattr(frame, "index"):
        return axis, names
    if axis is None and all(re.fullmatch(r"-?\d+\.?\d*", str(name)) for name in frame.columns):
        axis = list(frame.columns)
    if names is None and frame.index.dtype.kind not in "iu":
        names = list(frame.index)
    return axis, names


def _matrix(values: ArrayLike, source: str) -> np.ndarray:
    try:
        if np.iscomplexobj(values):
            raise TypeError("complex numbers")
        matrix = np.atleast_2d(np.asarray(values, dtype=float, order="C"))
    except (TypeError, ValueError) as error:
        raise BandwiseError(
            f"the values must be numbers, in rows of one length ({error}).", source=source
        ) from error
    if matrix.ndim != 2 or not matrix.size:
        raise BandwiseError(
            f"the values have shape {matrix.shape}.", "Give spectra in rows.", source=source
        )
    check_size(len(matrix), matrix.shape[1], source)
    return matrix


def _axis(axis: ArrayLike | None, n_points: int, source: str) -> np.ndarray:
    if axis is None:
        return np.arange(n_points, dtype=float)
    try:
        positions = np.asarray(axis, dtype=float).ravel()
    except (TypeError, ValueError) as error:
        raise BandwiseError(f"the axis must be numbers ({error}).", source=source) from error
    if len(positions) != n_points:
        raise BandwiseError(
            f"the axis has {len(positions):,} values and each spectrum {n_points:,}.",
            "Give the spectra in rows, and one axis value per column.",
            source=source,
        )
    if not np.isfinite(positions).all():
        raise BandwiseError(
            "the axis has a missing value.", "Give a number for each point.", source=source
        )
    return positions
