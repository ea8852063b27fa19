"""The calibration and test sets that a column of the user's table gives."""

import numpy as np

from bandwise.errors import BandwiseError, Option
from bandwise.spectra import LabelledSpectra
from bandwise.spectra.metadata import spelling_key
from bandwise.utils.wording import counted, listed

CALIBRATION_WORDS = ("calibration", "cal", "training", "train")
TEST_WORDS = ("test", "validation", "val", "prediction", "pred")


def column_and_value(spectra: LabelledSpectra, text: str) -> tuple[str, str | None] | None:
    """The title and the test value that "COLUMN" or "COLUMN=VALUE" names, if it names a column."""
    titles = {spelling_key(title): title for title in spectra.metadata}
    if spelling_key(text) in titles:
        return titles[spelling_key(text)], None
    name, _, value = text.partition("=")
    if value and spelling_key(name) in titles:
        return titles[spelling_key(name)], value
    return None


def held_out_groups(spectra: LabelledSpectra, column: str, value: str | None) -> np.ndarray:
    """The samples that have `value` in `column`, or without one, a word for a test set."""
    typed = spectra.metadata[column]
    cells = np.array([spelling_key(cell) for cell in typed.tolist()])
    tested = np.isin(cells, TEST_WORDS if value is None else spelling_key(value))
    understood = value is not None or (tested | np.isin(cells, CALIBRATION_WORDS)).all()
    if not understood or not tested.any():
        raise BandwiseError(
            f"column '{column}' does not say which spectra to test. It holds {listed(typed)}.",
            "Write 'calibration' or 'test' in every row, or name the test value with {}.",
            Option("split", f"{column}=VALUE"),
            source=spectra.source,
        )
    on_both_sides = np.intersect1d(spectra.groups[tested], spectra.groups[~tested])
    if len(on_both_sides):
        raise BandwiseError(
            f"column '{column}' puts replicates of {counted(len(on_both_sides), 'sample')} in "
            f"both sets, which would make the accuracy too high: {listed(on_both_sides)}.",
            "Keep each sample in one set, or check {}.",
            Option("group"),
            source=spectra.source,
        )
    if len(np.unique(spectra.labels[~tested])) < 2:
        raise BandwiseError(
            f"column '{column}' leaves fewer than two classes to train on.",
            "Put samples of each class in the calibration set.",
            source=spectra.source,
        )
    return np.unique(spectra.groups[tested])
