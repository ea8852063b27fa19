from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy.special import expit, rel_entr

from bandwise.classifiers.ssae import network as network
from bandwise.classifiers.ssae.network import Layer
from bandwise.linalg.softmax import softmax

WIDTHS = st.integers(2, 5)


def random_layers(widths):
    rng = np.random.default_rng(widths)
    layers = [
        Layer(rng.normal(size=(m, n)), rng.normal(size=n), rng.random(m), rng.uniform(0.5, 2))
        for m, n in pairwise(widths)
    ]
    return layers, rng.random((6, widths[0]))


def finite_differences(function, values, step=1e-6):
    slopes = np.empty_like(values)
    for index in np.ndindex(values.shape):
        values[index] += step
        above = function()
        values[index] -= 2 * step
        slopes[index] = (above - function()) / (2 * step)
        values[index] += step
    return slopes


def assert_gradients_are_right(loss, layers):
    parameters = [values for layer in layers for values in (layer.weights, layer.bias)]
    for values, gradient in zip(parameters, loss()[1], strict=True):
        assert_allclose(gradient, finite_differences(lambda: loss()[0], values), atol=1e-6)


@given(WIDTHS, WIDTHS, st.booleans())
def test_the_gradients_of_pretraining(n_inputs, width, sigmoid_decoder):
    layers, X = random_layers([n_inputs, width, n_inputs])
    assert_gradients_are_right(
        lambda: network.reconstruction_loss(layers, X, 0.1, 3, sigmoid_decoder), layers
    )


@given(st.lists(WIDTHS, min_size=3, max_size=5))
def test_the_gradients_of_fine_tuning(widths):
    layers, X = random_layers(widths)
    targets = np.random.default_rng(0).dirichlet(np.ones(widths[-1]), len(X))
    assert_gradients_are_right(lambda: network.softmax_loss(layers, X, targets, 0.3), layers)


@given(st.lists(WIDTHS, min_size=3, max_size=5))
def test_the_gradient_of_the_loss_with_respect_to_the_input(widths):
    layers, X = random_layers(widths)
    y = np.arange(len(X)) % widths[-1]
    targets = np.eye(widths[-1])[y]
    own = softmax(network.forward(layers, X)[-1])[targets > 0]
    gradient = (own[:, None] - 1) * network.input_gradients(layers, X, y) / len(X)
    expected = finite_differences(lambda: network.softmax_loss(layers, X, targets, 0)[0], X)
    assert_allclose(gradient, expected, atol=1e-7)


def test_the_guided_gradient_drops_the_units_that_speak_against_the_class():
    layers = [
        Layer(np.eye(2), np.zeros(2), np.zeros(2)),
        Layer(np.array([[1.0, 0], [-1, 0]]), np.zeros(2), np.zeros(2)),
    ]
    X, y = np.zeros((1, 2)), np.array([0])
    assert_allclose(network.input_gradients(layers, X, y), [[0.25, -0.25]])
    assert_allclose(network.input_gradients(layers, X, y, guided=True), [[0.25, 0]])


def test_the_penalty_is_the_kl_divergence():
    means = np.array([0.01, 0.05, 0.7])
    expected = np.sum(rel_entr(0.05, means) + rel_entr(0.95, 1 - means))
    assert network.sparsity_penalty(means, 0.05)[0] == pytest.approx(expected)


@pytest.mark.filterwarnings("error")
def test_the_sigmoid_is_quiet_at_the_extremes():
    x = np.float32([-1e4, -5, 0, 5, 1e4])
    assert_allclose(network.sigmoid(x.copy()), expit(x), rtol=1e-6)


@given(WIDTHS, WIDTHS)
def test_folding_keeps_the_map(m, n):
    (layer,), X = random_layers([m, n])
    weights, bias = layer.folded()
    assert_allclose(X @ weights + bias, layer(X), atol=1e-12)
