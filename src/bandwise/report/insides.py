"""The figures that show a fitted method at work."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from bandwise.model.recipe import Chain
from bandwise.report.blocks import Block, Figure, Heading
from bandwise.report.method_figures import kl_figures, lssvm_figures, simca_figures
from bandwise.report.scene import Scene
from bandwise.spectra import Spectra

FIGURES: dict[str, tuple[str, Callable[[Any, Scene | None, np.ndarray], Iterator[Figure]]]] = {
    "kl": ("the Karhunen-Loève classifier", kl_figures),
    "simca": ("SIMCA", simca_figures),
    "lssvm": ("the LS-SVM", lssvm_figures),
}


def method_section(
    method: str, chain: Chain, spectra: Spectra | None, trained: np.ndarray | None = None
) -> Iterator[Block]:
    if method not in FIGURES:
        return
    name, figures = FIGURES[method]
    scene = None if spectra is None else Scene.of(spectra, trained=trained)
    X = chain.features.transform(scene.spectra.values) if scene else np.empty(0)
    if drawn := list(figures(chain.classifier, scene, X)):
        yield Heading(f"Inside {name}")
        yield from drawn
