"""A trained model: it identifies new spectra, and knows how well it does."""

import hashlib
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from bandwise.errors import BandwiseError
from bandwise.io import Unreadable
from bandwise.model import storage
from bandwise.model.answers import AnswerCollector
from bandwise.model.identifier import Identifier
from bandwise.model.intake import Intake
from bandwise.model.recipe import Recipe
from bandwise.model.reportable import Reportable
from bandwise.model.results import Challenge, Validation
from bandwise.model.storage import archive
from bandwise.model.training_set import TrainingSet
from bandwise.spectra import LabelledSpectra, Spectra
from bandwise.utils.atomic import PathLike, replacing
from bandwise.utils.progress import Progress, silent
from bandwise.utils.wording import span
from bandwise.validation.permutation import PermutationTest

Batches = Iterable[Spectra | Unreadable]


@dataclass(eq=False, repr=False)
class Model(Reportable):
    """A trained model. `train` and `load` make one.

    Parameters
    ----------
    recipe : Recipe
        The method, pretreatment and band selector that were asked for.
    intake : Intake
        The axis, unit and kind to which new spectra are brought.
    identifier : Identifier
        All that was fitted. ``identifier.chain.classifier`` is the estimator.
    training : TrainingSet
        The size, source and hash of the training data, and the notes on it.
    options : dict
        What `train` was told beyond the recipe: alpha, folds, ranges, averaged and merged.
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
    spectra : Spectra, optional
        The training spectra as they were modelled. A loaded model does not have them.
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
    spectra: LabelledSpectra | None = None

    @property
    def classes(self) -> list[str]:
        """The names of the classes, sorted."""
        return self.identifier.classes.tolist()

    @cached_property
    def sha256(self) -> str:
        """The hash of the model's file."""
        return hashlib.sha256(self.to_bytes()).hexdigest()

    def identify(self, spectra: Spectra | Batches, progress: Progress = silent) -> pd.DataFrame:
        """Tell what each spectrum is, and whether to believe it.

        Parameters
        ----------
        spectra : Spectra, or the batches of `bandwise.io.read_batches`
            Among batches, a file that cannot be used is listed as "unusable". `Spectra` that do not
            cover the model's range, or are of another kind, raise `BandwiseError`.
        progress : callable, optional
            Called with a stage's name, the steps done and the steps in all.

        Returns
        -------
        DataFrame
            One row per spectrum, with its sample's verdict too where the spectra have groups.
            ``attrs["notes"]`` says what was assumed, and ``attrs["options"]`` names the options
            that would let more files be read.
        """
        answers = AnswerCollector(self.identifier, self.options["averaged"])
        if isinstance(spectra, Spectra):
            answers.add(self.intake.admit(spectra))
        else:
            self._add_batches(spectra, answers, progress)
        return answers.table()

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
            "data_sha256": self.training.sha256,
            "versions": self.versions,
        }

    def to_json(self) -> dict[str, Any]:
        """The summary, and all that validation found."""
        return self.summary() | {
            **(self.validation.to_json() if self.validation else {}),
            "challenge": self.challenge.to_json() if self.challenge else None,
            "permutation": self.permutation.to_json() if self.permutation else None,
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

    def __repr__(self) -> str:
        accuracy = (
            f"accuracy {self.validation.accuracy:.1%}" if self.validation else "not validated"
        )
        return f"<Model: {self.recipe.method}, {len(self.classes)} classes, {accuracy}>"

    def _add_batches(self, batches: Batches, answers: AnswerCollector, progress: Progress) -> None:
        for batch in batches if isinstance(batches, Iterable) else [batches]:
            if isinstance(batch, Unreadable):
                answers.add_unusable([batch.name], None, batch.reason, batch.options)
            elif isinstance(batch, Spectra):
                try:
                    answers.add(self.intake.admit(batch))
                except BandwiseError as error:
                    names = batch.names.tolist()
                    answers.add_unusable(names, batch.groups, error.explanation, error.options)
            else:
                raise BandwiseError(
                    "Spectra are needed.", "Make them with bandwise.read or bandwise.Spectra."
                )
            progress("Identifying", len(answers.names), 0)
        if not answers.names:
            raise BandwiseError("There are no spectra to identify.")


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
            "is damaged, or is no model of this Bandwise.",
            "Copy it again from where it came, or upgrade Bandwise if a later one made it.",
            source=source,
        ) from error
    model.sha256 = hashlib.sha256(content).hexdigest()
    return model
