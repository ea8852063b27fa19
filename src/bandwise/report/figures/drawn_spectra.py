"""The spectra that a figure draws: few enough for a browser, with every class among them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from bandwise.report.figures.drawing import Panel, Trace, keyed, marker, points, text, titled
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
        return f" Drawn: {len(self.rows):,} of {counted(len(self.whole))}, from all classes."

    @property
    def fit_note(self) -> str:
        """The same, where the model places the points."""
        if self.held_out.any():
            return f" The first fold's fit; large marks were held out of it.{self.note}"
        return f" The model was fitted to these spectra, so this flatters it.{self.note}"

    def by_class(self) -> Iterator[tuple[int, str, np.ndarray]]:
        """Each class's number, name and positions in `spectra`."""
        for index, name in enumerate(self.classes):
            yield index, name, np.flatnonzero(self.spectra.labels == name)

    def hovers(self, positions: np.ndarray) -> list[str]:
        spectra = self.spectra
        facts = (cells[positions].tolist() for cells in (spectra.names, spectra.groups))
        return [
            "<br>".join(map(text, [name, *[f"sample {group}"] * (group != name), label]))
            for name, group, label in zip(*facts, spectra.labels[positions], strict=True)
        ]

    def dots(self, x: np.ndarray, y: np.ndarray) -> list[Trace]:
        usual = 7 if len(self.rows) <= 200 else 6 if len(self.rows) <= 600 else 5
        sizes = np.where(self.held_out, usual + 2.5, usual - 1 * self.held_out.any())
        return [
            points(x[own], y[own], self.hovers(own), marker=marker(index, sizes[own]), opacity=0.85)
            | keyed(name, index)
            for index, name, own in self.by_class()
        ]

    def scores(
        self, scores: np.ndarray, titles: Sequence[str], height: int, title: str = ""
    ) -> Panel:
        """The first two columns against each other. A lone one is drawn against the row number."""
        x, y = scores.T[:2] if scores.shape[1] > 1 else (self.rows + 1, scores[:, 0])
        across, up = titles[:2] if scores.shape[1] > 1 else ("Spectrum number", titles[0])
        return Panel(self.dots(x, y), titled(across), titled(up), height, title)
