"""t-SNE maps of the spectra as a method sees them, and of each hidden layer of an SSAE."""

import numpy as np
import pandas as pd
from sklearn.decomposition import PCA
from sklearn.manifold import TSNE
from threadpoolctl import threadpool_limits

from bandwise.classifiers.ssae.classifier import SSAEClassifier
from bandwise.model.recipe import Chain
from bandwise.spectra import LabelledSpectra
from bandwise.spectra.sampling import sample_rows
from bandwise.utils.parallel import threaded


def layer_maps(
    chain: Chain, spectra: LabelledSpectra, seed: int = 0, max_spectra: int = 500
) -> dict[str, pd.DataFrame]:
    """Maps named "input", "hidden layer 1" and so on, with the columns name, label, x and y.

    `spectra` are labelled and on the axis that `chain` was fitted to. A large set is thinned to
    about `max_spectra`, class by class. Only an SSAE has hidden layers; its first network is shown.
    """
    shown = spectra[sample_rows(max_spectra, spectra.labels)]
    layers = {"input": chain.features.transform(shown.values)}
    if isinstance(chain.classifier, SSAEClassifier):
        hidden = chain.classifier.hidden_features(layers["input"])
        layers |= {f"hidden layer {number}": values for number, values in enumerate(hidden, 1)}
    maps = threaded(lambda values: tsne(values, seed), list(layers.values()))
    return {
        layer: pd.DataFrame({"name": shown.names, "label": shown.labels, "x": x, "y": y})
        for layer, (x, y) in zip(layers, map(np.transpose, maps), strict=True)
    }


def tsne(values: np.ndarray, seed: int = 0) -> np.ndarray:
    """Two coordinates per row, from at most 50 principal scores."""
    if not np.ptp(values, axis=0).any():
        return np.zeros((len(values), 2))
    scores = PCA(min(50, *values.shape), random_state=seed).fit_transform(values)
    # A single band gives one score, and t-SNE starts from two.
    scores = np.pad(scores / scores[:, 0].std(), [(0, 0), (0, 1)])
    perplexity = min(30, max(1, (len(values) - 1) / 3))
    with threadpool_limits(1, user_api="openmp"):
        return TSNE(
            perplexity=perplexity, max_iter=400, angle=0.8, random_state=seed
        ).fit_transform(scores)
