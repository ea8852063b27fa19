"""Seconds for each method, selector and workflow, at sizes from tiny to past what labs bring.

    python benchmarks/features.py [SHAPE_NUMBER ...]

A method's cell is its fit, then its prediction of as many spectra. `compare` and `select` repeat
those fits in every fold, so they are timed on the two smallest shapes only.
"""

import sys
from functools import partial

import numpy as np
from common import SHARED, print_row, timed

import bandwise as bw
from bandwise.catalog import METHODS, SELECTORS
from bandwise.model.model import from_bytes
from bandwise.model.recipe import Recipe


def plastics():
    data = np.load(SHARED / "data" / "large" / "plastics_big_ftir.npz")
    return bw.Spectra(data["X"], data["axis"], "cm-1", "transmittance", data["y"], data["group"])


def replicated():
    plants = bw.simulate_orchids(130, 1000)[np.repeat(np.arange(130), 30)]
    noise = np.random.default_rng(0).normal(0, 0.001, plants.values.shape)
    return plants.replace(values=plants.values + noise)


SHAPES = {
    "60 x 200": partial(bw.simulate_orchids, 60, 200),
    "477 x 7157": bw.simulate_orchids,
    "4770 x 7157": partial(bw.simulate_orchids, 4770),
    "5045 x 1868, real": plastics,
    "50,000 x 125": partial(bw.simulate_orchids, 50_000, 125),
    "2000 x 1000, 100 classes": partial(bw.simulate_orchids, 2000, 1000, n_classes=100),
    "3900 x 1000, 30 replicates": replicated,
}


def seconds(job):
    return f"{timed(job)[0]:.2f}"


def method_cell(method, spectra):
    try:
        fitting, chain = timed(lambda: Recipe(method).fit(spectra))
    except bw.BandwiseError:
        return "refused"
    return f"{fitting:.2f} + {seconds(lambda: chain.predict(spectra.values))}"


def measure(spectra):
    for method in METHODS:
        yield method, method_cell(method, spectra)
    for name in SELECTORS:
        yield name, seconds(partial(Recipe(select=f"{name}:38").fit_features, spectra))
    model = bw.train(spectra, validate=False)
    yield "identify", seconds(lambda: model.identify(spectra))
    yield "save and load", seconds(lambda: from_bytes(model.to_bytes(), "model"))
    small = len(spectra) < 1000
    yield "compare, all methods", seconds(lambda: bw.compare(spectra)) if small else ""
    yield "select", seconds(lambda: bw.select(spectra)) if small else ""


if __name__ == "__main__":
    names = [list(SHAPES)[int(number)] for number in sys.argv[1:]] or list(SHAPES)
    rows = {}
    for name in names:
        for feature, cell in measure(SHAPES[name]()):
            print(name, feature, cell, sep="; ", file=sys.stderr)
            rows.setdefault(feature, []).append(cell)
    print_row("Seconds", *names)
    print_row("---", *["---:"] * len(names))
    for feature, cells in rows.items():
        print_row(feature, *cells)
