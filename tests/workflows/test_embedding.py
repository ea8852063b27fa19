import numpy as np
import pytest
from sklearn.metrics import silhouette_score

import bandwise as bw
from bandwise.model.recipe import Recipe
from bandwise.workflows.embedding import layer_maps, tsne


def test_classes_draw_apart_through_the_layers():
    known, new = (bw.simulate_orchids(200, 200, seed, n_classes=5) for seed in (0, 1))
    settings = {"hidden_layer_sizes": (64, 8), "n_networks": 1}
    maps = layer_maps(Recipe("ssae", settings=settings).fit(known), new, max_spectra=60)
    assert list(maps) == ["input", "hidden layer 1", "hidden layer 2"]
    assert all(len(table) == 60 and set(table["name"]) < set(new.names) for table in maps.values())
    first, _, last = (
        silhouette_score(table[["x", "y"]], table["label"]) for table in maps.values()
    )
    assert last > first + 0.3


def test_other_methods_have_the_input_alone(make_spectra):
    spectra = make_spectra(samples=4)
    assert list(layer_maps(Recipe("knn").fit(spectra), spectra)) == ["input"]


@pytest.mark.parametrize("values", [np.ones((5, 3)), np.arange(4.0)[:, None], np.eye(2)])
def test_the_smallest_inputs_get_a_map(values):
    points = tsne(values)
    assert points.shape == (len(values), 2) and np.isfinite(points).all()
