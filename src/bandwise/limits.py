"""The sizes past which input is refused. Each lies well above what a laboratory brings."""

from bandwise.errors import BandwiseError, Option

FILE_BYTES = 2_000_000_000
"""Of one data file, and of a workbook or MATLAB file once unpacked."""
MODEL_BYTES = 2_000_000_000
"""Of a model file once unpacked."""
SPECTRA = 1_000_000
TRAINING_SPECTRA = 200_000
CLASSES = 500
HITS = 5_000_000
"""Rows of one search."""
POINTS = 500_000
VALUES = 250_000_000
"""Spectra x points held at once: 2 GB."""


def check_bytes(size: int, state: str = "on disk") -> None:
    """Refuse a file of `size` bytes, which it takes in the given `state`."""
    if size > FILE_BYTES:
        raise BandwiseError(
            f"takes {size / 1e9:.1f} GB {state}, and the limit is {FILE_BYTES / 1e9:g} GB.",
            "Divide it into smaller files.",
        )


def check_size(n_spectra: int, n_points: int, source: str | None = None) -> None:
    """Refuse more spectra or points than can be held at once."""
    _check(source, n_points, POINTS, "points in a spectrum", "Export fewer points.")
    _check(source, n_spectra, SPECTRA, "spectra", "Read fewer at once.")
    _check(source, n_spectra * n_points, VALUES, "values", "Use fewer spectra or fewer points.")


def check_training(n_spectra: int, n_classes: int, source: str) -> None:
    """Refuse more spectra or classes than can be trained on."""
    _check(source, n_spectra, TRAINING_SPECTRA, "spectra to train on", "Use fewer of them.")
    remedy = "Check {}, or join some classes with {}."
    _check(source, n_classes, CLASSES, "classes", remedy, Option("label"), Option("merge"))


def check_hits(n_spectra: int, top: int) -> None:
    """Refuse a search that would list more rows than can be held."""
    _check(
        None,
        n_spectra * top,
        HITS,
        "hits",
        "Search fewer spectra at once, or lower {}.",
        Option("top"),
    )


def _check(
    source: str | None, count: int, limit: int, what: str, remedy: str, *options: Option
) -> None:
    if count > limit:
        cause = f"{count:,} {what}, and the limit is {limit:,}."
        raise BandwiseError(cause, remedy, *options, source=source)
