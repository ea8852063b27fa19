"""The stacked sparse auto-encoder with a softmax layer."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from bandwise.classifiers.base import SpectralClassifier
from bandwise.classifiers.settings import check_choice, check_count, check_number, checked_counts
from bandwise.classifiers.ssae.network import Layer, forward, input_gradients
from bandwise.classifiers.ssae.training import TrainingPlan, train_network
from bandwise.errors import BandwiseError
from bandwise.linalg.row_space import RowSpace
from bandwise.linalg.softmax import softmax
from bandwise.spectra.sampling import sample_rows
from bandwise.utils.chunks import chunks
from bandwise.utils.parallel import threaded

FORMS = ("row-space", "paper")
MAX_WIDTH = 16_384
_VARIANTS = ((0.35, 0.3, 0.5), (0.5, 0.6, 0), (0.3, 0.3, 0))
"""The networks' whitening power, input noise and blending. Their errors differ, and so cancel."""
_BASIS_ROWS = 1500


def within_class_axes(X: np.ndarray, y: np.ndarray, rank: int) -> tuple[np.ndarray, np.ndarray]:
    """The leading principal subspace, turned to the axes of its within-class scatter.

    Returns the axes in columns and the variances along them, raised by a floor that keeps
    whitening from blowing up the directions in which the training rows happen not to vary.
    """
    rows = sample_rows(_BASIS_ROWS, y)
    space = RowSpace(X[rows], rank)
    members = np.eye(y.max() + 1)[y[rows]]
    means = members.T @ space.scores / members.sum(axis=0)[:, None]
    residuals = space.scores - means[y[rows]]
    variances, rotation = np.linalg.eigh(residuals.T @ residuals / len(rows))
    floor = max(np.median(variances), np.median(space.variances) / 10, 1e-10 * space.variances[0])
    return space.to_bands(rotation), np.maximum(variances, 0) + floor


class SSAEClassifier(SpectralClassifier):
    """Sigmoid layers, each pretrained as a sparse auto-encoder, fine-tuned under a softmax layer.

    Parameters
    ----------
    hidden_layer_sizes : sequence of int, default=(2048, 13)
        The widths. The last is raised to the number of classes.
    sparsity : float, default=0.05
        The mean activation that pretraining aims at.
    beta : float, default=1.0
        The weight of the sparsity penalty in pretraining.
    weight_decay : float, default=0.001
        The penalty on the softmax layer's weights in fine-tuning.
    pretrain_epochs : int, default=20
        The epochs of pretraining, for each hidden layer.
    epochs : int, default=100
        The epochs of fine-tuning.
    form : {"row-space", "paper"}, default="row-space"
        Regularised networks on principal scores, or the orchid paper's: one network on every
        point, scaled from 0 to 1, with sigmoid decoders and the plain cross-entropy.
    n_components : int, default=96
        The number of principal scores in the row-space form.
    n_networks : int, optional
        How many networks to average. By default three, or one in the paper's form.
    random_state : int or None, default=0
        The seed of the first weights, the batches and the noise.

    Attributes
    ----------
    classes_ : ndarray of shape (n_classes,)
        The labels, sorted.
    networks_ : list of list of dict
        Each network's layers, with their `weights` and `bias`.
    loss_curves_ : list of list of ndarray
        ``[network][stage]`` is the loss per epoch: of each hidden layer's pretraining, and then
        of the fine-tuning.
    """

    stored = ("mean_", "basis_", "networks_", "loss_curves_")

    def __init__(
        self,
        hidden_layer_sizes: Sequence[int] = (2048, 13),
        sparsity: float = 0.05,
        beta: float = 1.0,
        weight_decay: float = 1e-3,
        pretrain_epochs: int = 20,
        epochs: int = 100,
        form: str = "row-space",
        n_components: int = 96,
        n_networks: int | None = None,
        random_state: int | None = 0,
    ) -> None:
        self.hidden_layer_sizes = hidden_layer_sizes
        self.sparsity = sparsity
        self.beta = beta
        self.weight_decay = weight_decay
        self.pretrain_epochs = pretrain_epochs
        self.epochs = epochs
        self.form = form
        self.n_components = n_components
        self.n_networks = n_networks
        self.random_state = random_state

    def chosen(self) -> dict[str, Any]:
        hidden = self.networks_[0][:-1]
        widths = {f"h{number}": len(layer["bias"]) for number, layer in enumerate(hidden, 1)}
        return widths | {"networks": len(self.networks_)}

    def hidden_features(self, X: ArrayLike, network: int = 0) -> list[np.ndarray]:
        """Each hidden layer's activations.

        Parameters
        ----------
        X : array-like of shape (n_spectra, n_points)
            The spectra, one in each row.
        network : int, default=0
            Which of the networks.

        Returns
        -------
        list of ndarray of shape (n_spectra, width)
        """
        inputs = self._inputs(self._checked(X))
        _, *hidden, _ = forward(self._layers(network), inputs)
        return hidden

    def input_gradients(
        self, X: ArrayLike, y: ArrayLike, network: int = 0, guided: bool = False
    ) -> np.ndarray:
        """The gradient of the log-odds of each spectrum's class with respect to its points.

        The gradient of its loss is this times P(y) - 1.

        Parameters
        ----------
        X : array-like of shape (n_spectra, n_points)
            The spectra, one in each row.
        y : array-like of shape (n_spectra,)
            The class of each spectrum.
        network : int, default=0
            Which of the networks.
        guided : bool, default=False
            Pass back through each hidden layer only the slopes that favour the class.

        Returns
        -------
        ndarray of shape (n_spectra, n_points)
        """
        inputs = self._inputs(self._checked(X))
        codes = np.searchsorted(self.classes_, y)
        gradients = input_gradients(self._layers(network), inputs, codes, guided)
        return gradients if self.basis_ is None else gradients @ self.basis_.T

    def _fit(self, X: np.ndarray, y: np.ndarray, groups: np.ndarray) -> None:
        plan = self._plan()
        self.mean_ = X.mean(axis=0)
        self.basis_: np.ndarray | None = None
        if self.form == "row-space":
            axes, variances = within_class_axes(X, y, self.n_components)
            self.basis_ = axes.astype(np.float32)
        inputs = self._inputs(X)
        usual_count = 1 if self.form == "paper" else len(_VARIANTS)
        count = self.n_networks or usual_count
        generators = np.random.default_rng(self.random_state).spawn(count)

        def train(number: int) -> tuple[list[dict[str, np.ndarray]], list[np.ndarray]]:
            if self.form == "paper":
                origin = X.min() - self.mean_
                scales = np.full(len(origin), 1 / (np.ptp(X) or 1))
                variant = replace(plan, sigmoid_decoder=True, whitened_steps=True)
            else:
                power, noise, blend = _VARIANTS[number % len(_VARIANTS)]
                origin = np.zeros_like(variances)
                scales = variances**-power
                scales /= np.linalg.norm(scales * inputs.std(axis=0)) or np.inf
                variant = replace(plan, noise=noise, blend=blend, smoothing=0.1)
            scaled = ((inputs - origin) * scales).astype(np.float32)
            layers, curves = train_network(scaled, y, variant, generators[number])
            return _stored_layers(layers, origin, scales), curves

        trained = threaded(train, range(count))
        self.networks_ = [layers for layers, _ in trained]
        self.loss_curves_ = [curves for _, curves in trained]

    def _plan(self) -> TrainingPlan:
        check_choice("form", self.form, FORMS)
        check_count("pretrain_epochs", self.pretrain_epochs, 0)
        for name in ("epochs", "n_components", "n_networks"):
            check_count(name, getattr(self, name), 1)
        check_number("sparsity", self.sparsity, 0.001, 0.999)
        for name in ("beta", "weight_decay"):
            check_number(name, getattr(self, name), 0, 1000)
        widths = checked_counts("hidden_layer_sizes", self.hidden_layer_sizes, 1)
        if not widths or max(widths) > MAX_WIDTH:
            raise BandwiseError(
                f"hidden_layer_sizes is {self.hidden_layer_sizes!r}.",
                f"Give one or more widths of up to {MAX_WIDTH:,}, such as [2048,13].",
            )
        widths[-1] = max(widths[-1], len(self.classes_))
        return TrainingPlan(
            widths, self.sparsity, self.beta, self.weight_decay, self.pretrain_epochs, self.epochs
        )

    def _inputs(self, X: np.ndarray) -> np.ndarray:
        centred = X - self.mean_
        return centred if self.basis_ is None else centred @ self.basis_

    def _layers(self, network: int) -> list[Layer]:
        return [
            Layer(layer["weights"].astype(float), layer["bias"], np.zeros(len(layer["weights"])))
            for layer in self.networks_[network]
        ]

    def _scores(self, X: np.ndarray) -> np.ndarray:
        networks = [self._layers(network) for network in range(len(self.networks_))]

        def probabilities(rows: slice) -> np.ndarray:
            inputs = self._inputs(X[rows])
            return np.mean([softmax(forward(layers, inputs)[-1]) for layers in networks], axis=0)

        batches = chunks(len(X), 256)
        averaged = np.vstack(threaded(probabilities, batches))
        return np.log(averaged + 1e-300)


def _stored_layers(
    layers: list[Layer], origin: np.ndarray, scales: np.ndarray
) -> list[dict[str, np.ndarray]]:
    """Ordinary weights and biases, with the inputs' scaling folded into the first layer."""
    (weights, bias), *rest = (layer.folded() for layer in layers)
    weights = scales[:, None] * weights
    first = (weights, bias - origin @ weights)
    return [
        {"weights": weights.astype(np.float32), "bias": bias.astype(np.float32)}
        for weights, bias in [first, *rest]
    ]
