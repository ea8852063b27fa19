"""`search`: what in a reference library each sample is most like."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import datetime
from numbers import Integral
from pathlib import Path
from typing import Any, TypeAlias, cast

import numpy as np
import pandas as pd

from bandwise.errors import BandwiseError, Option
from bandwise.io import Unreadable, read_batches
from bandwise.io.folders import Data, is_frame
from bandwise.io.reader import Reader
from bandwise.io.reading import read_rows
from bandwise.library.comparison import Comparison, Overlay
from bandwise.library.hits import Outcome
from bandwise.library.library import Library
from bandwise.library.sections import read_sets
from bandwise.limits import check_hits
from bandwise.model.answers import Batches
from bandwise.model.model import Model, load
from bandwise.model.reportable import Reportable
from bandwise.preprocessing.ranges import RangesLike
from bandwise.spectra import Spectra
from bandwise.utils.atomic import PathLike
from bandwise.utils.blas import one_blas_thread
from bandwise.utils.progress import Progress, silent
from bandwise.utils.wording import counted
from bandwise.verdicts.findings import UNUSABLE, Fault
from bandwise.workflows.inspect import is_model_file

COLUMNS = ["name", "rank", "label", "score", "match"]
COLUMNS += ["reference", "overlap", "mixture_of", "mixed_with", "usable", "reason"]
DRAWN_SAMPLES = 200
DRAWN_HITS = 3

References: TypeAlias = "Library | Model | Spectra | list[Spectra] | Data"


@dataclass(eq=False, repr=False)
class Search(Reportable):
    """The hits of some samples, gathered batch by batch. The first `drawn` get overlays."""

    library: Library
    top: int
    drawn: int = 0
    outcomes: list[Outcome] = field(default_factory=list)
    overlays: dict[int, list[Overlay]] = field(default_factory=dict)
    """By the number of the sample."""
    notes: list[str] = field(default_factory=list)

    def add(self, samples: Spectra) -> None:
        comparison = Comparison(self.library, samples)
        for row, outcome in enumerate(comparison.outcomes(self.top)):
            if outcome.hits and len(self.overlays) < self.drawn:
                count = min(self.top, DRAWN_HITS)
                self.overlays[len(self.outcomes)] = comparison.overlays(row, outcome, count)
            self.outcomes.append(outcome)
        self.notes += comparison.samples.notes

    def add_unusable(self, names: Iterable[str], reason: str) -> None:
        self.outcomes += [Outcome(name, fault=Fault("not read", reason)) for name in names]

    @property
    def totals(self) -> str:
        matches = Counter(UNUSABLE if each.fault else each.match for each in self.outcomes)
        counts = ", ".join(f"{count:,} {match}" for match, count in matches.most_common())
        return f"{counted(len(self.outcomes))}: {counts}."

    def table(self) -> pd.DataFrame:
        """As `search` returns it."""
        rows = [row for outcome in self.outcomes for row in outcome.rows(self.top)]
        table = pd.DataFrame(rows, columns=COLUMNS).fillna({"reason": ""})
        table.attrs["notes"] = list(dict.fromkeys([*self.library.notes, *self.notes]))
        return table

    def stamped(self) -> pd.DataFrame:
        """The table for a laboratory's records: with the library's name, and the date and time."""
        now = datetime.now().astimezone().isoformat(timespec="seconds")
        return self.table().assign(library=self.library.source, date=now)


def search(
    library: References,
    spectra: "Spectra | Batches | Data",
    top: int = 5,
    *,
    ranges: RangesLike = (),
    report: PathLike | None = None,
    progress: Progress = silent,
) -> pd.DataFrame:
    """Rank the substances of a library for each spectrum, and say whether to believe the first.

    Parameters
    ----------
    library : Spectra, DataFrame or path, a list of them, Model, or what `prepare_library` returned
        The references. Their labels name the substances, or else their names do.
    spectra : Spectra, DataFrame, path, list of paths, or the batches of `bandwise.io.read_batches`
        Among files and batches, what cannot be used is listed with ``usable`` false. `Spectra` that
        share no range with the library raise `BandwiseError`.
    top : int
        The rows for each spectrum. A library of fewer substances gives one row for each.
    ranges : str, pair of float, or list of either
        Compare only these parts of the axis, such as "900:1800", in the library's unit.
    report : str or path, optional
        Write an HTML file that lays each sample over its best hits.
    progress : callable, optional
        Called with a stage's name, the steps done and the steps in all.

    Returns
    -------
    DataFrame
        `top` rows for each spectrum, in order, best first: ``name``, ``rank``, ``label``, ``score``
        and ``match`` ("strong", "weak" or "none"), then ``reference``, ``overlap``, ``mixture_of``,
        ``mixed_with``, ``usable`` and ``reason``. ``attrs["notes"]`` says what was assumed.
    """
    found = searched(opened(library, ranges), spectra, top, report is not None, progress)
    if report is not None:
        found.report(report)
    return found.table()


def prepare_library(library: References, ranges: RangesLike = (), **options: Any) -> Library:
    """Do once the work that every search of a library needs.

    Parameters
    ----------
    library : Spectra, DataFrame or path, a list of them, or Model
        The references. Files keep their own ranges, where `read` would cut all to the shortest.
    ranges : str, pair of float, or list of either
        Compare only these parts of the axis, in the library's unit.
    **options : dict
        Those of `read`, for a library in files.

    Returns
    -------
    Library
        To give to `search`. The first samples of another range or a coarser axis prepare it for
        those too.
    """
    prepared = opened(library, ranges, **options)
    with one_blas_thread():
        prepared.indexes(prepared.widest.axis)
    return prepared


def opened(library: References, ranges: RangesLike = (), **options: Any) -> Library:
    """As `prepare_library`, but the work waits until the samples' axis is known."""
    if isinstance(library, str | Path) and is_model_file(Path(library)):
        return Library([_references_of(load(library)).replace(source=str(library))], ranges)
    match library:
        case Library() if np.iterable(ranges) and not len(ranges):
            return library
        case Library():
            remedy = "Give {} to prepare_library instead."
            raise BandwiseError("The library is prepared already.", remedy, Option("ranges"))
        case Model():
            return Library([_references_of(library)], ranges)
        case Spectra():
            return Library([library], ranges)
        case [Spectra(), *_]:
            return Library(cast("list[Spectra]", library), ranges)
    return Library(read_sets(Reader(cast("Data", library), by_title=True, **options)), ranges)


def searched(
    library: Library,
    spectra: "Spectra | Batches | Data",
    top: int,
    with_overlays: bool = False,
    progress: Progress = silent,
) -> Search:
    """As `search`, with all that the report needs."""
    if not isinstance(top, Integral) or top < 1:
        raise BandwiseError(
            f"{top!r} is not a valid number of hits.", "Use 1 or more for {}.", Option("top")
        )
    found = Search(library, min(top, len(library.substances)), DRAWN_SAMPLES * with_overlays)
    if is_frame(spectra):
        spectra = read_rows(spectra)
    with one_blas_thread():
        if not isinstance(spectra, Spectra):
            for batch in _batches(spectra):
                _add_batch(batch, found)
                progress("Searching", len(found.outcomes), 0)
        elif len(spectra):
            check_hits(len(spectra), found.top)
            found.add(spectra)
    if not found.outcomes:
        raise BandwiseError("There are no spectra to search for.")
    return found


def _batches(spectra: Any) -> Batches:
    first = spectra[0] if isinstance(spectra, list | tuple) and spectra else spectra
    if isinstance(first, str | Path) or is_frame(first):
        return read_batches(spectra)
    return spectra if isinstance(spectra, Iterable) else [spectra]


def _add_batch(batch: Spectra | Unreadable, found: Search) -> None:
    if isinstance(batch, Unreadable):
        found.add_unusable([batch.name], batch.reason)
    elif isinstance(batch, Spectra):
        check_hits(len(found.outcomes) + len(batch), found.top)
        try:
            found.add(batch)
        except BandwiseError as error:
            found.add_unusable(batch.names.tolist(), error.explanation)
    else:
        remedy = "Make them with bandwise.read or bandwise.Spectra."
        raise BandwiseError("Spectra are needed.", remedy)


def _references_of(model: Model) -> Spectra:
    """Its training spectra, or the mean of each class where it does not hold them."""
    if (spectra := model.spectra) is not None:
        sound = np.delete(np.arange(len(spectra)), model.identifier.set_aside)
        return spectra[sound].replace(notes=())
    if model.identifier.chain.features.needs_only_bands:
        raise BandwiseError(
            "The model holds only a few bands, and a search needs whole spectra.",
            "Give its training data as the library.",
        )
    profiles = model.identifier.profiles
    return Spectra(
        profiles.means,
        profiles.axis,
        profiles.unit,
        labels=model.classes,
        names=[f"mean of {label}" for label in model.classes],
        notes=["The model does not hold its spectra, so the mean of each class was searched."],
        source="the model",
    ).replace(kind=model.intake.kind)
