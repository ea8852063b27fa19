"""A trained model: it identifies new spectra, and knows how well it does."""

import hashlib
import os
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


@dataclass(eq=False, repr=False)
class Model(Reportable):
    """Made by `train` or `load`."""

    recipe: Recipe
    intake: Intake
    identifier: Identifier
    training: TrainingSet
    options: dict[str, Any]
    """What `train` was told beyond the recipe: alpha, folds, ranges, averaged and merged."""
    bands: np.ndarray | None
    """The positions of the selected bands, if any were."""
    versions: dict[str, str]
    validation: Validation | None = None
    challenge: Challenge | None = None
    permutation: PermutationTest | None = None
    spectra: LabelledSpectra | None = None
    """The training spectra as they were modelled. A loaded model does not have them."""

    @property
    def classes(self) -> list[str]:
        return self.identifier.classes.tolist()

    @cached_property
    def sha256(self) -> str:
        """The hash of the model's file."""
        return hashlib.sha256(self.to_bytes()).hexdigest()

    def identify(
        self, spectra: Spectra | Iterable[Spectra | Unreadable], progress: Progress = silent
    ) -> pd.DataFrame:
        """One row per spectrum, with its sample's verdict too where the spectra have groups.

        Given batches (see `bandwise.io.read_batches`), a file that cannot be used costs only its
        own rows, which have no label. The table's `attrs["notes"]` says what was assumed.
        """
        answers = AnswerCollector(self.identifier, self.options["averaged"])
        refusals = []
        for batch in [spectra] if isinstance(spectra, Spectra | os.PathLike) else spectra:
            if not isinstance(batch, Spectra | Unreadable):
                raise BandwiseError(
                    "identify takes Spectra. Make them with bandwise.read or bandwise.Spectra."
                )
            try:
                answers.add(self._admit(batch))
            except BandwiseError as error:
                refusals.append(error)
                answers.add_unusable(batch, str(error))
            progress("Identifying", len(answers.names), 0)
        if len(refusals) == len(answers.parts):
            raise refusals[0] if refusals else BandwiseError("There are no spectra to identify.")
        return answers.table()

    def stamped(self, answers: pd.DataFrame) -> pd.DataFrame:
        """Answers for a laboratory's records: with the model's hash, and the date and time."""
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
            "accuracy": self.validation and self.validation.accuracy,
            "interval": self.validation and list(self.validation.interval),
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
            "challenge": self.challenge and self.challenge.to_json(),
            "permutation": self.permutation and self.permutation.to_json(),
            "notes": self.training.notes,
        }

    def to_bytes(self) -> bytes:
        return storage.as_bytes(self, self.summary())

    def save(self, path: PathLike) -> None:
        content = self.to_bytes()
        with replacing(path) as output:
            output.write(content)

    def __repr__(self) -> str:
        accuracy = (
            f"accuracy {self.validation.accuracy:.1%}" if self.validation else "not validated"
        )
        return f"<Model: {self.recipe.method}, {len(self.classes)} classes, {accuracy}>"

    def _admit(self, batch: Spectra | Unreadable) -> Spectra:
        if isinstance(batch, Unreadable):
            raise BandwiseError(batch.reason)
        return self.intake.admit(batch)


def load(path: PathLike) -> Model:
    """Open a model file. Nothing in it is run."""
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
