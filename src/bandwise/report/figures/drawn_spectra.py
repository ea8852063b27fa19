"""The spectra that a figure draws: few enough for a browser, with every class among them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from bandwise.report.figures.drawing import Trace, keyed, marker, points, titled
from bandwise.report.figures.labels import text
from bandwise.report.figures.layout import Panel
from bandwise.spectra import LabelledSpectra
from bandwise.spectra.sampling import sample_rows
from bandwise.utils.wording import counted

MOST_POINTS = 1500


@dataclass(frozen=True, eq=False)
class DrawnSpectra:
    """`rows` of `whole`. The model in the figure was fitted to the rows in `trained`."""

    whole: LabelledSpectra
    rows: np.ndarray
    trained: np.ndarray
    spectra: LabelledSpectra
    classes: list[str]

    @classmethod
    def of(
        cls,
        whole: LabelledSpectra,
        most: int = MOST_POINTS,
        trained: np.ndarray | None = None,
        also: Sequence[int] = (),
    ) -> Self:
        rows = np.union1d(sample_rows(most, whole.labels, whole.groups), also).astype(int)
        trained = np.arange(len(whole)) if trained is None else trained
        return cls(whole, rows, trained, whole[rows], np.unique(whole.labels).tolist())

    @property
    def held_out(self) -> np.ndarray:
        return ~np.isin(self.rows, self.trained)

    @property
    def note(self) -> str:
        """What a caption must add."""
        if len(self.rows) == len(self.whole):
            return ""
        return (
            f" The figure shows {len(self.rows):,} of {counted(len(self.whole))}, from all classes."
        )

    @property
    def fit_note(self) -> str:
        """The same, where the model places the points."""
        if self.held_out.any():
            return f" This is the model of the first fold. Large marks were held out.{self.note}"
        return f" The model was fitted to these spectra. New ones may separate less.{self.note}"

    def by_class(self) -> Iterator[tuple[int, str, np.ndarray]]:
        """Each class's number, name and positions in `spectra`."""
        for index, name in enumerate(self.classes):
            yield index, name, np.flatnonzero(self.spectra.labels == name)

    def hovers(self, positions: np.ndarray) -> list[str]:
        return [self._hovers[row] for row in positions]

    @cached_property
    def _hovers(self) -> list[str]:
        hovers = []
        columns = self.spectra.names, self.spectra.groups, self.spectra.labels
        for name, group, label in zip(*columns, strict=True):
            lines = [name, label] if group == name else [name, f"sample {group}", label]
            hovers.append("<br>".join(map(text, lines)))
        return hovers

    def dots(self, x: np.ndarray, y: np.ndarray) -> list[Trace]:
        size = _mark_size(len(self.rows))
        fitted_size = size - 1 if self.held_out.any() else size
        sizes = np.where(self.held_out, size + 2.5, fitted_size)
        return [
            points(x[own], y[own], self.hovers(own), marker=marker(index, sizes[own]), opacity=0.85)
            | keyed(name, index)
            for index, name, own in self.by_class()
        ]

    def scores(
        self, scores: np.ndarray, titles: Sequence[str], height: int, title: str = ""
    ) -> Panel:
        """The first two columns against each other. A lone one is drawn against the row number."""
        if scores.shape[1] > 1:
            dots = self.dots(scores[:, 0], scores[:, 1])
            across, up = titles[:2]
        else:
            dots = self.dots(self.rows + 1, scores[:, 0])
            across, up = "Spectrum number", titles[0]
        return Panel(dots, titled(across), titled(up), height, title)


def _mark_size(n_marks: int) -> int:
    if n_marks <= 200:
        return 7
    return 6 if n_marks <= 600 else 5
