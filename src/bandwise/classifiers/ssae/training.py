"""Training one network: sparse pretraining layer by layer, then fine-tuning with the labels."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from bandwise.classifiers.ssae.network import (
    Gradients,
    Layer,
    reconstruction_loss,
    sigmoid,
    softmax_loss,
)
from bandwise.linalg.row_space import MAX_RANK, RowSpace

BATCH_ROWS = 512
EPOCH_ROWS = 4096
"""An epoch over a larger set draws this many of its rows."""

WHITENING_FLOOR = 1e-4
"""The share of the total variance below which a direction's steps grow no further."""


@dataclass(frozen=True)
class TrainingPlan:
    """How to train one network."""

    widths: Sequence[int]
    sparsity: float
    beta: float
    decay: float
    pretrain_epochs: int
    epochs: int
    sigmoid_decoder: bool = False
    """Whether decoders end in a sigmoid."""
    whitened_steps: bool = False
    """Whether fine-tuning moves the first layer along the inputs' whitened principal axes."""
    noise: float = 0
    """Added to the inputs in fine-tuning, as a share of their total deviation."""
    blend: float = 0
    """The largest share of another row, label included, to mix into each row in fine-tuning."""
    smoothing: float = 0
    """The share of each label that is spread over all classes."""


def train_network(
    inputs: np.ndarray, y: np.ndarray, plan: TrainingPlan, rng: np.random.Generator
) -> tuple[list[Layer], list[np.ndarray]]:
    """The layers, and each stage's loss per epoch: one stage per hidden layer, then fine-tuning."""
    layers, curves = [], []
    signal = inputs if len(inputs) <= EPOCH_ROWS else rng.choice(inputs, EPOCH_ROWS, replace=False)
    for width in plan.widths:
        encoder, curve = pretrain(signal, width, plan, rng)
        signal = sigmoid(encoder(signal))
        layers.append(encoder)
        curves.append(curve)
    layers.append(Layer.start(signal, y.max() + 1, 0.1, rng))
    tune = fine_tune_whitened if plan.whitened_steps else fine_tune
    curves.append(tune(layers, inputs, y, plan, rng))
    return layers, curves


def pretrain(
    inputs: np.ndarray, width: int, plan: TrainingPlan, rng: np.random.Generator
) -> tuple[Layer, np.ndarray]:
    """The encoder of a sparse auto-encoder, and its loss curve."""
    encoder = Layer.start(inputs, width, 1, rng)
    decoder = Layer.start(sigmoid(encoder(inputs)), inputs.shape[1], 0, rng)
    # The decoder starts at the mean, and its steps are in units of one input's deviation.
    unit = 1 / (encoder.gain * inputs.shape[1] ** 0.5)
    if plan.sigmoid_decoder:
        mean = np.clip(encoder.centre, 1e-3, 1 - 1e-3)
        decoder.bias += np.log(mean / (1 - mean))
        unit /= float(np.mean(mean * (1 - mean)))
    else:
        decoder.bias += encoder.centre
    pair = [encoder, decoder]

    def loss(rows: np.ndarray) -> tuple[float, Gradients]:
        return reconstruction_loss(
            pair, inputs[rows], plan.sparsity, plan.beta, plan.sigmoid_decoder
        )

    steps = [(0.1, 0.2), (0.3 * unit, 0.01 * unit)]
    pace = np.ones(plan.pretrain_epochs)
    curve = adam(pair, steps, loss, len(inputs), pace, rng)
    return encoder, curve


def fine_tune(
    layers: list[Layer],
    inputs: np.ndarray,
    y: np.ndarray,
    plan: TrainingPlan,
    rng: np.random.Generator,
) -> np.ndarray:
    n_classes = y.max() + 1
    smoothed = (1 - plan.smoothing) * np.eye(n_classes) + plan.smoothing / n_classes
    class_targets = smoothed.astype(inputs.dtype)
    noise = plan.noise / (layers[0].gain * inputs.shape[1] ** 0.5)

    def loss(rows: np.ndarray) -> tuple[float, Gradients]:
        batch, targets = inputs[rows], class_targets[y[rows]]
        if plan.blend:
            others = rng.integers(len(inputs), size=len(rows))
            shares = plan.blend * rng.random((len(rows), 1), dtype=inputs.dtype)
            batch += shares * (inputs[others] - batch)
            targets += shares * (class_targets[y[others]] - targets)
        if noise:
            batch += noise * rng.standard_normal(batch.shape, dtype=inputs.dtype)
        return softmax_loss(layers, batch, targets, plan.decay)

    # Full steps for half of the epochs, then ever smaller ones.
    pace = np.minimum(1, np.linspace(2, 0, plan.epochs, endpoint=False))
    return adam(layers, [(0.3, 0.02)] * len(layers), loss, len(inputs), pace, rng)


def fine_tune_whitened(
    layers: list[Layer],
    inputs: np.ndarray,
    y: np.ndarray,
    plan: TrainingPlan,
    rng: np.random.Generator,
) -> np.ndarray:
    """As `fine_tune`, for the same network and loss, with the first layer in other coordinates.

    Nearly all of the variance of spectra lies in a few directions. Steps taken point by point
    follow those, and hardly move along the weak ones in which classes differ.
    """
    space = RowSpace(inputs.astype(float), MAX_RANK)
    axes = space.basis()
    scales = (space.variances + WHITENING_FLOOR * space.variances.sum()) ** -0.5
    scales /= np.linalg.norm(scales * np.sqrt(space.variances))
    scores = (space.scores * scales).astype(inputs.dtype)
    mean = space.mean.astype(inputs.dtype)

    pretrained = layers[0]
    on_scores = pretrained.gain * (axes.T @ pretrained.weights) / scales[:, None]
    bias = pretrained(mean[None])[0]
    layers[0] = Layer(on_scores.astype(inputs.dtype), bias, np.zeros_like(scores[0]))
    curve = fine_tune(layers, scores, y, plan, rng)
    on_points = (axes * scales).astype(inputs.dtype) @ layers[0].weights
    layers[0] = Layer(on_points, layers[0].bias, mean)
    return curve


def adam(
    layers: Sequence[Layer],
    steps: Sequence[tuple[float, float]],
    loss: Callable[[np.ndarray], tuple[float, Gradients]],
    n_rows: int,
    pace: np.ndarray,
    rng: np.random.Generator,
) -> np.ndarray:
    """Lower `loss`, a function of row numbers, for one epoch per entry of `pace`. Return its curve.

    `steps` are each layer's step sizes for weights and bias. The first is divided by the root of
    the fan-in, so that a step moves a unit's input as far in a wide layer as in a narrow one.
    """
    states = []
    for layer, (step, bias_step) in zip(layers, steps, strict=True):
        weight_step = step / len(layer.weights) ** 0.5
        for values, rate in (layer.weights, weight_step), (layer.bias, bias_step):
            states.append((values, rate, np.zeros_like(values), np.zeros_like(values)))
    curve = np.zeros(len(pace))
    count = 0
    for epoch, speed in enumerate(pace):
        order = rng.permutation(n_rows)[:EPOCH_ROWS]
        n_batches = math.ceil(len(order) / BATCH_ROWS)
        for rows in np.array_split(order, n_batches):
            value, gradients = loss(rows)
            curve[epoch] += value * len(rows) / len(order)
            count += 1
            # The moments are running sums; this makes unbiased means of them.
            correction = (1 - 0.99**count) ** 0.5 / (1 - 0.9**count)
            for (values, rate, first, second), work in zip(states, gradients, strict=True):
                first *= 0.9
                first += work
                second *= 0.99
                second += np.square(work, out=work)
                np.sqrt(second, out=work)
                work += 1e-12
                np.divide(first, work, out=work)
                work *= float(rate * speed * correction)
                values -= work
    return curve
