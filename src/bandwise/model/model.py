"""A trained model: it identifies new spectra, and knows how well it does."""

import hashlib
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from pandas.api.types import is_integer_dtype

from bandwise.errors import BandwiseError
from bandwise.io.reading import read_rows
from bandwise.model import storage
from bandwise.model.answers import AnswerCollector, Batches
from bandwise.model.claims import KnownClasses
from bandwise.model.identifier import Identifier
from bandwise.model.intake import Intake
from bandwise.model.recipe import Recipe
from bandwise.model.reportable import Reportable
from bandwise.model.results import Challenge, Changes, Validation
from bandwise.model.storage import archive
from bandwise.model.training_set import TrainingSet
from bandwise.spectra import LabelledSpectra, Spectra
from bandwise.utils.atomic import PathLike, replacing
from bandwise.utils.plain_values import records
from bandwise.utils.progress import Progress, silent
from bandwise.utils.wording import span
from bandwise.validation.permutation import PermutationTest

OLD_MODEL = (
    "This model is from Bandwise 0.1. It does not look for blends, and may reject genuine samples "
    "after a small change in the instrument."
)


@dataclass(eq=False, repr=False)
class Model(Reportable):
    """A trained model. `train`, `update` and `load` make one.

    Parameters
    ----------
    recipe : Recipe
        The method, pretreatment and band selector that were asked for.
    intake : Intake
        The axis, unit and kind to which new spectra are brought.
    identifier : Identifier
        All that was fitted. ``identifier.chain.classifier`` is the estimator.
    training : TrainingSet
        The training data, with its source, hash, notes and history of updates.
    options : dict
        What `train` was told beyond the recipe: alpha, folds, across, ranges, averaged and merged.
    bands : ndarray or None
        The positions of the selected bands, if any were.
    versions : dict
        Of the software that trained it.
    validation : Validation, optional
        The held-out accuracy and verdicts.
    challenge : Challenge, optional
        What became of each class when the model did not know it.
    permutation : PermutationTest, optional
        The accuracy with shuffled labels.
    changes : Changes, optional
        After a validated `update`: each spectrum's answer before and after it.
    """

    recipe: Recipe
    intake: Intake
    identifier: Identifier
    training: TrainingSet
    options: dict[str, Any]
    bands: np.ndarray | None
    versions: dict[str, str]
    validation: Validation | None = None
    challenge: Challenge | None = None
    permutation: PermutationTest | None = None
    changes: Changes | None = None

    @property
    def spectra(self) -> LabelledSpectra | None:
        """The training spectra as they were modelled. A model of format 1 does not have them."""
        if self.training.kept is None:
            return None
        spectra = self.training.kept.as_spectra(self.training.source)
        return spectra.averaged() if self.options["averaged"] else spectra

    @property
    def classes(self) -> list[str]:
        """The names of the classes, sorted."""
        return self.identifier.classes.tolist()

    @property
    def accuracy_name(self) -> str:
        """What `validation.accuracy` measures."""
        name = (
            "Held-out genuine spectra that pass" if len(self.classes) == 1 else "Held-out accuracy"
        )
        across = self.options.get("across")
        return f"{name} on another '{across}'" if across else name

    @property
    def blend_limits(self) -> pd.DataFrame:
        """The share of an added class (columns) from which a main class (rows) is not identified.

        At that share, nine blends in ten are caught. NaN means that half and half may pass.
        """
        if self.identifier.blends is None and len(self.classes) > 1:
            raise BandwiseError(OLD_MODEL, "Train it again.")
        limits = self.identifier.blends.blend_limits if self.identifier.blends else np.nan
        main, added = (pd.Index(self.classes, name=name) for name in ("main", "added"))
        return pd.DataFrame(limits, main, added)

    @cached_property
    def sha256(self) -> str:
        """The hash of the model's file."""
        return hashlib.sha256(self.to_bytes()).hexdigest()

    def identify(
        self, spectra: Spectra | pd.DataFrame | Batches, progress: Progress = silent
    ) -> pd.DataFrame:
        """Tell what each spectrum is, and whether to believe it.

        Parameters
        ----------
        spectra : Spectra, DataFrame, or the batches of `bandwise.io.read_batches`
            Among batches, a file that cannot be used is listed as "unusable". `Spectra` that lack
            over 5% of the model's points, or are of another kind, raise `BandwiseError`.
        progress : callable, optional
            Called with a stage's name, the steps done and the steps in all.

        Returns
        -------
        DataFrame
            One row per spectrum, with its sample's verdict too where the spectra have groups.
            ``attrs["notes"]`` says what was assumed, and ``attrs["options"]`` names the options
            that would let more files be read. The rows keep the row numbers of a DataFrame.
        """
        return _numbered_like(spectra, self.collected(spectra, progress).table())

    def verify(
        self,
        spectra: Spectra | pd.DataFrame | Batches,
        claim: str | None = None,
        progress: Progress = silent,
    ) -> pd.DataFrame:
        """Tell whether each spectrum is what it is claimed to be.

        Parameters
        ----------
        spectra : Spectra, DataFrame, or the batches of `bandwise.io.read_batches`
            Their labels are the claims, unless `claim` is given.
        claim : str, optional
            The class that all of them should be. A model of one class needs none.
        progress : callable, optional
            Called with a stage's name, the steps done and the steps in all.

        Returns
        -------
        DataFrame
            `name`, `claim`, `result` ("pass", "fail" or "unusable") and `reason`, and then the
            columns of `identify`. Where the spectra have groups, also their samples' results.
        """
        return _numbered_like(spectra, self.collected(spectra, progress).verification(claim))

    def collected(
        self,
        spectra: Spectra | pd.DataFrame | Batches,
        progress: Progress = silent,
        keep_shapes: bool = False,
    ) -> AnswerCollector:
        """All that is found in some spectra, from which tables and figures are made.

        Parameters
        ----------
        spectra : Spectra, DataFrame, or the batches of `bandwise.io.read_batches`
        progress : callable, optional
            Called with a stage's name, the steps done and the steps in all.
        keep_shapes : bool
            Whether to keep each spectrum in the form that figures draw.
        """
        known = KnownClasses(self.classes, self.options["merged"])
        answers = AnswerCollector(
            self.intake, self.identifier, known, self.options["averaged"], keep_shapes
        )
        if self.identifier.blends is None and len(self.classes) > 1:
            answers.notes.append(f"{OLD_MODEL} Train it again.")
        if isinstance(spectra, pd.DataFrame | pd.Series):
            spectra = read_rows(spectra)
        if isinstance(spectra, Spectra):
            answers.add(spectra)
        else:
            answers.add_batches(spectra, progress)
        return answers

    def stamped(self, answers: pd.DataFrame) -> pd.DataFrame:
        """Answers for a laboratory's records: with the model's hash, and the date and time.

        Parameters
        ----------
        answers : DataFrame
            From `identify` or `verify`.
        """
        now = datetime.now().astimezone().isoformat(timespec="seconds")
        return answers.assign(model_sha256=self.sha256, date=now)

    def summary(self) -> dict[str, Any]:
        """What the model is, as plain values."""
        features = self.identifier.chain.features
        return {
            "method": self.recipe.method,
            "settings": self.identifier.chain.classifier.chosen(),
            "pretreatment": self.recipe.pretreatment,
            "selector": self.recipe.select,
            "bands": None if self.bands is None else self.bands.tolist(),
            "needs": "only its bands" if features.needs_only_bands else "its whole range",
            "range": span(self.intake.axis, self.intake.unit),
            "n_points": len(self.intake.axis),
            "unit": self.intake.unit,
            "kind": self.intake.kind,
            "classes": self.classes,
            "n_spectra": self.training.n_spectra,
            "n_groups": self.training.n_groups,
            "accuracy": self.validation.accuracy if self.validation else None,
            "interval": list(self.validation.interval) if self.validation else None,
            **self.options,
            "seed": self.recipe.seed,
            "data": self.training.source,
            "files": self.training.files,
            "data_sha256": self.training.sha256,
            "history": self.training.history,
            "versions": self.versions,
        }

    def to_json(self) -> dict[str, Any]:
        """The summary, and all that validation found."""
        return self.summary() | {
            **(self.validation.to_json() if self.validation else {}),
            "blend_limits": self._blend_limits_as_json(),
            "challenge": self.challenge.to_json() if self.challenge else None,
            "permutation": self.permutation.to_json() if self.permutation else None,
            "changes": self.changes.to_json() if self.changes else None,
            "notes": self.training.notes,
        }

    def to_bytes(self) -> bytes:
        """The content of the model's file."""
        return storage.as_bytes(self, self.summary())

    def save(self, path: PathLike) -> None:
        """Write the model file. If that fails, an earlier file of that name stays whole.

        Parameters
        ----------
        path : str or path
            By custom it ends in ".bwm".
        """
        content = self.to_bytes()
        with replacing(path) as output:
            output.write(content)
        self.sha256 = hashlib.sha256(content).hexdigest()

    def __repr__(self) -> str:
        accuracy = (
            f"accuracy {self.validation.accuracy:.1%}" if self.validation else "not validated"
        )
        return f"<Model: {self.recipe.method}, {len(self.classes)} classes, {accuracy}>"

    def _blend_limits_as_json(self) -> dict[str, dict[str, float | None]] | None:
        if self.identifier.blends is None:
            return None
        return dict(zip(self.classes, records(self.blend_limits), strict=True))


def _numbered_like(given: Any, answers: pd.DataFrame) -> pd.DataFrame:
    """Or pandas would put the answers beside the wrong rows of a frame that is sorted or cut."""
    has_its_rows = isinstance(given, pd.DataFrame) and len(given) == len(answers)
    if has_its_rows and is_integer_dtype(given.index):
        answers.index = given.index
    return answers


def load(path: PathLike) -> Model:
    """Open a model file of this or an earlier release. Nothing in it is run.

    Parameters
    ----------
    path : str or path
        A file that `Model.save` or ``bandwise train`` wrote.

    Returns
    -------
    Model
    """
    return from_bytes(archive.read_bytes(path), path)


def from_bytes(content: bytes, source: object) -> Model:
    try:
        model = Model(**storage.parts_in(content, source))
        model.summary()
        model.identifier.check(model.intake.typical)
    except Exception as error:  # damage can surface as nearly any error of zip, JSON or NumPy
        if isinstance(error, BandwiseError) and error.source == str(source):
            raise
        raise BandwiseError(
            "is damaged, or is not a model of this Bandwise.",
            "Copy it again from where it came, or upgrade Bandwise if a later one made it.",
            source=source,
        ) from error
    model.sha256 = hashlib.sha256(content).hexdigest()
    return model
