"""t-SNE maps of the spectra as a method sees them, and of each hidden layer of an SSAE."""

import numpy as np
import pandas as pd
from sklearn.decomposition import PCA
from sklearn.manifold import TSNE
from threadpoolctl import ThreadpoolController

from bandwise.classifiers.ssae.classifier import SSAEClassifier
from bandwise.model.recipe import Chain
from bandwise.spectra import LabelledSpectra
from bandwise.spectra.sampling import sample_rows
from bandwise.utils.parallel import threaded


def layer_maps(
    chain: Chain, spectra: LabelledSpectra, seed: int = 0, max_spectra: int = 500
) -> dict[str, pd.DataFrame]:
    """Map spectra by t-SNE, as a method takes them in and in each hidden layer of an SSAE.

    Parameters
    ----------
    chain : Chain
        A fitted pretreatment and classifier, such as the `chain` of an entry of a comparison.
        Only an SSAE has hidden layers, and its first network is shown.
    spectra : Spectra
        Labelled, and on the axis that `chain` was fitted to.
    seed : int, default=0
        The seed of t-SNE.
    max_spectra : int, default=500
        A larger set is thinned to about this many, class by class.

    Returns
    -------
    dict of str to DataFrame
        Under "input", "hidden layer 1" and so on, tables with the columns name, label, x and y.
    """
    shown = spectra[sample_rows(max_spectra, spectra.labels)]
    layers = {"input": chain.features.transform(shown.values)}
    if isinstance(chain.classifier, SSAEClassifier):
        hidden = chain.classifier.hidden_features(layers["input"])
        layers |= {f"hidden layer {number}": values for number, values in enumerate(hidden, 1)}
    maps = threaded(lambda values: tsne(values, seed), list(layers.values()))
    return {
        layer: pd.DataFrame(
            {"name": shown.names, "label": shown.labels, "x": xy[:, 0], "y": xy[:, 1]}
        )
        for layer, xy in zip(layers, maps, strict=True)
    }


def tsne(values: np.ndarray, seed: int = 0) -> np.ndarray:
    """Two coordinates per row, from at most 50 principal scores."""
    if not np.ptp(values, axis=0).any():
        return np.zeros((len(values), 2))
    scores = PCA(min(50, *values.shape), random_state=seed).fit_transform(values)
    # A single band gives one score, and t-SNE starts from two.
    scores = np.pad(scores / scores[:, 0].std(), [(0, 0), (0, 1)])
    perplexity = min(30, max(1, (len(values) - 1) / 3))
    mapping = TSNE(perplexity=perplexity, max_iter=400, angle=0.8, random_state=seed)
    # Selected, as leaving an unselected limit would also reset the BLAS limit of other threads.
    with ThreadpoolController().select(user_api="openmp").limit(limits=1):
        return mapping.fit_transform(scores)
