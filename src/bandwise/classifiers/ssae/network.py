"""The mathematics of a stacked sparse auto-encoder: layers, two losses and their gradients."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.special import log_softmax, softmax

Gradients = list[np.ndarray]
"""For the weights and then the bias of each layer in turn."""


def sigmoid(x: np.ndarray) -> np.ndarray:
    """In place, and several times faster than SciPy's."""
    with np.errstate(over="ignore", under="ignore"):  # 1 / (1 + inf) is the right answer
        np.exp(np.negative(x, out=x), out=x)
        x += 1
        return np.reciprocal(x, out=x)


@dataclass
class Layer:
    """The affine map gain * (x - centre) @ weights + bias.

    `centre` and `gain` stay fixed. They give the input zero mean and unit total variance, without
    which 2048 sigmoids that are all positive push the next layer into saturation.
    """

    weights: np.ndarray
    bias: np.ndarray
    centre: np.ndarray
    gain: float = 1.0

    @classmethod
    def start(cls, inputs: np.ndarray, width: int, spread: float, rng: np.random.Generator) -> Self:
        """A random layer whose outputs on `inputs` have a standard deviation near `spread`."""
        weights = spread * rng.standard_normal((inputs.shape[1], width), dtype=inputs.dtype)
        deviation = float(np.sqrt(inputs.var(axis=0).sum()))
        gain = 1 / deviation if deviation > 1e-6 else 1.0
        return cls(weights, np.zeros(width, inputs.dtype), inputs.mean(axis=0), gain)

    def __call__(self, inputs: np.ndarray) -> np.ndarray:
        # The scaling goes on whichever side is narrower.
        if self._widens:
            outputs = (self.gain * (inputs - self.centre)) @ self.weights
        else:
            outputs = self.gain * (inputs @ self.weights - self.centre @ self.weights)
        outputs += self.bias
        return outputs

    def gradients(self, inputs: np.ndarray, slopes: np.ndarray) -> Gradients:
        """From the loss's slopes at this layer's outputs."""
        total = slopes.sum(axis=0)
        if self._widens:
            return [(self.gain * (inputs - self.centre)).T @ slopes, total]
        return [self.gain * (inputs.T @ slopes - np.outer(self.centre, total)), total]

    def back(self, slopes: np.ndarray) -> np.ndarray:
        """The loss's slopes at this layer's inputs."""
        if self._widens:
            return self.gain * (slopes @ self.weights.T)
        return (self.gain * slopes) @ self.weights.T

    def folded(self) -> tuple[np.ndarray, np.ndarray]:
        """The plain weights and bias of the same map."""
        weights = self.gain * self.weights
        return weights, self.bias - self.centre @ weights

    @property
    def _widens(self) -> bool:
        return self.weights.shape[0] < self.weights.shape[1]


def forward(layers: Sequence[Layer], inputs: np.ndarray) -> list[np.ndarray]:
    """The inputs, each hidden layer's activations, and the last layer's outputs."""
    signals = [inputs]
    for layer in layers[:-1]:
        signals.append(sigmoid(layer(signals[-1])))
    return [*signals, layers[-1](signals[-1])]


def through_sigmoid(slopes: np.ndarray, activations: np.ndarray) -> np.ndarray:
    """Slopes at a sigmoid's outputs as slopes at its inputs. Overwrites both arguments."""
    slopes *= activations
    slopes *= np.subtract(1, activations, out=activations)
    return slopes


def sparsity_penalty(means: np.ndarray, target: float) -> tuple[float, np.ndarray]:
    """The sum of KL(target || mean activation) over the units, and its slopes."""
    means = np.clip(means, 1e-6, 1 - 1e-6)
    on = target / means
    off = (1 - target) / (1 - means)
    divergences = target * np.log(on) + (1 - target) * np.log(off)
    return float(divergences.sum()), off - on


def reconstruction_loss(
    layers: Sequence[Layer], inputs: np.ndarray, sparsity: float, beta: float, sigmoid_decoder: bool
) -> tuple[float, Gradients]:
    """An encoder's and decoder's half squared error per row, plus beta times the sparsity penalty.

    The error is a share of the inputs' variance and the penalty a mean over units, so that one beta
    suits any data and width.
    """
    encoder, decoder = layers
    _, hidden, outputs = forward(layers, inputs)
    if sigmoid_decoder:
        outputs = sigmoid(outputs)
    slopes = outputs - inputs
    weight = encoder.gain**2 / len(inputs)
    error = weight * float(np.vdot(slopes, slopes)) / 2
    slopes *= weight
    if sigmoid_decoder:
        slopes = through_sigmoid(slopes, outputs)
    of_decoder = decoder.gradients(hidden, slopes)

    penalty, pressure = sparsity_penalty(hidden.mean(axis=0), sparsity)
    slopes = decoder.back(slopes)
    slopes += beta / hidden.size * pressure
    of_encoder = encoder.gradients(inputs, through_sigmoid(slopes, hidden))
    return error + beta * penalty / hidden.shape[1], of_encoder + of_decoder


def softmax_loss(
    layers: Sequence[Layer], inputs: np.ndarray, targets: np.ndarray, decay: float
) -> tuple[float, Gradients]:
    """The mean cross-entropy, plus decay / 2 times the softmax layer's squared weights."""
    *signals, logits = forward(layers, inputs)
    log_probabilities = log_softmax(logits, axis=1)
    slopes = (np.exp(log_probabilities) - targets) / len(inputs)
    gradients: Gradients = []
    for layer, signal in zip(reversed(layers), reversed(signals), strict=True):
        gradients = layer.gradients(signal, slopes) + gradients
        if layer is not layers[0]:
            slopes = through_sigmoid(layer.back(slopes), signal)
    theta = layers[-1].weights
    gradients[-2] += decay * theta
    entropy = -np.vdot(targets, log_probabilities) / len(inputs)
    return float(entropy + decay / 2 * np.vdot(theta, theta)), gradients


def input_gradients(
    layers: Sequence[Layer], inputs: np.ndarray, y: np.ndarray, guided: bool = False
) -> np.ndarray:
    """Each row's gradient of log P(its class) with respect to its inputs, over 1 - P(its class).

    That factor is all but zero for a well-fitted row, and dividing by it keeps the direction.
    `guided` lets only the slopes that favour the class pass back through each hidden layer.
    """
    _, *hidden, logits = forward(layers, inputs)
    own = np.arange(logits.shape[1]) == y[:, None]
    among_rivals = softmax(np.where(own, -np.inf, logits), axis=1)
    slopes = own - among_rivals
    for layer, activations in zip(reversed(layers[1:]), reversed(hidden), strict=True):
        slopes = through_sigmoid(layer.back(slopes), activations)
        if guided:
            slopes = np.maximum(slopes, 0)
    return layers[0].back(slopes)
