"""A recipe names a pretreatment, a band selector and a method. Fitting it gives a chain."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

import bandwise
from bandwise.catalog import METHODS, SELECTORS
from bandwise.classifiers.base import SpectralClassifier
from bandwise.classifiers.one_class import OneClassEnsemble
from bandwise.errors import BandwiseError, Option
from bandwise.preprocessing.steps import parse_steps, split_steps
from bandwise.spectra import LabelledSpectra
from bandwise.utils.blas import one_blas_thread


@dataclass(frozen=True)
class Features:
    """Fitted pretreatment steps, then perhaps a fitted selector."""

    steps: list[Any]
    selector: Any = None

    def pretreat(self, values: np.ndarray) -> np.ndarray:
        for step in self.steps:
            values = step.transform(values)
        return values

    def transform(self, values: np.ndarray) -> np.ndarray:
        treated = self.pretreat(values)
        return treated if self.selector is None else treated[:, self.selector.bands_]

    @property
    def needs_only_bands(self) -> bool:
        """Whether the chosen bands could be measured alone, as on a filter instrument."""
        return self.selector is not None and all(step.pointwise for step in self.steps)

    @property
    def needed(self) -> np.ndarray | slice:
        """The columns that must be measured."""
        return self.selector.bands_ if self.needs_only_bands else slice(None)

    def transform_needed(self, values: np.ndarray) -> np.ndarray:
        """As `transform`, for spectra that hold only the needed columns."""
        if not self.needs_only_bands:
            return self.transform(values)
        whole = np.zeros((len(values), self.selector.n_features_in_))
        whole[:, self.needed] = values
        return self.transform(whole)


@dataclass(frozen=True)
class Chain:
    """Everything between a spectrum as measured and its class."""

    features: Features
    classifier: SpectralClassifier

    def class_scores(self, values: np.ndarray) -> np.ndarray:
        return self.classifier.class_scores(self.features.transform(values))

    def predict(self, values: np.ndarray) -> np.ndarray:
        return self.classifier.predict(self.features.transform(values))

    def after(self, steps: list[Any]) -> "Chain":
        """This chain for spectra that have yet to go through `steps`."""
        return replace(self, features=replace(self.features, steps=steps + self.features.steps))


@dataclass(frozen=True)
class Recipe:
    """What to fit. `select` is "NAME" or "NAME:COUNT"; `settings` are the method's parameters."""

    method: str = "ensemble"
    preprocess: str | None = None
    select: str | None = None
    seed: int = 0
    settings: Mapping[str, Any] = field(default_factory=dict)

    def __post_init__(self) -> None:
        if not 0 <= self.seed < 2**32:
            raise BandwiseError(
                f"The seed {self.seed} is out of range.",
                "Give {} from 0 to {}.",
                Option("seed"),
                2**32 - 1,
            )
        self.new_classifier()
        self.new_selector()

    @property
    def pretreatment(self) -> str:
        """SNV unless told otherwise. The ensemble makes its own views of the whole spectrum."""
        if self.preprocess is not None:
            return self.preprocess
        return "none" if self.method == "ensemble" and self.select is None else "snv"

    @property
    def takes_one_class(self) -> bool:
        return self.select is None and self.new_classifier(one_class=True).accepts_one_class

    def new_classifier(
        self, axis: np.ndarray | None = None, one_class: bool = False
    ) -> SpectralClassifier:
        if one_class and self.method == "ensemble":
            return OneClassEnsemble(axis)
        classifier = self._new("method", METHODS, self.method)
        parameters = classifier.get_params()
        if unknown := sorted(set(self.settings) - set(parameters)):
            raise BandwiseError(
                f"The method {self.method} has no setting {unknown[0]!r}.",
                "Choose from: {}.",
                ", ".join(parameters),
            )
        context = {"axis": axis, "pointwise": self.select is not None}
        wanted = {name: value for name, value in context.items() if name in parameters}
        return classifier.set_params(**wanted | dict(self.settings))

    def new_selector(self) -> Any:
        if self.select is None:
            return None
        name, colon, count = self.select.partition(":")
        selector = self._new("selector", SELECTORS, name)
        if colon and not (count.isdecimal() and int(count) > 0):
            raise BandwiseError(
                f"{self.select!r} does not give a number of bands.",
                "Write it as {}.",
                Option("select", f"{name}:38"),
            )
        return selector.set_params(n_bands=int(count)) if colon else selector

    def split_shared_steps(self, spectra: LabelledSpectra) -> "tuple[Features, Recipe]":
        """The leading steps that learn nothing, which all folds can share, and the rest."""
        steps, rest = split_steps(self.pretreatment, spectra.axis)
        shared = Features([step.fit(spectra.values[:1]) for step in steps])
        return shared, replace(self, preprocess=rest)

    def needs_only_bands(self, axis: np.ndarray) -> bool:
        """What `Features.needs_only_bands` will be."""
        steps = parse_steps(self.pretreatment, axis)
        return self.select is not None and all(step.pointwise for step in steps)

    def fit_features(self, spectra: LabelledSpectra) -> Features:
        steps, values = parse_steps(self.pretreatment, spectra.axis), spectra.values
        with one_blas_thread():
            for step in steps:
                values = step.fit_transform(values)
        selector = self.new_selector()
        if selector is not None:
            selector.fit(values, spectra.labels, groups=spectra.groups)
        return Features(steps, selector)

    def fit(self, spectra: LabelledSpectra, features: Features | None = None) -> Chain:
        """Fit to labelled spectra. Methods may share `features` fitted to the same rows."""
        one_class = len(set(spectra.labels.tolist())) == 1
        features = features or self.fit_features(spectra)
        classifier = self.new_classifier(None if self.select else spectra.axis, one_class)
        try:
            classifier.fit(features.transform(spectra.values), spectra.labels, spectra.groups)
        except (TypeError, ValueError, IndexError) as error:
            if isinstance(error, BandwiseError) or not self.settings:
                raise
            raise BandwiseError(
                f"The method {self.method} cannot use the settings {dict(self.settings)} "
                f"({error}).",
                "Change them, or leave out {} so that they are tuned.",
                Option("settings"),
            ) from error
        return Chain(features, classifier)

    def _new(self, role: str, choices: dict[str, str], name: str) -> Any:
        if name not in choices:
            raise BandwiseError(
                f"There is no {role} {name!r}.", "Choose from: {}.", ", ".join(choices)
            )
        estimator = getattr(bandwise, choices[name])()
        if "random_state" in estimator.get_params():
            estimator.set_params(random_state=self.seed)
        return estimator
