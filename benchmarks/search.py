"""Library search against first-derivative correlation: python benchmarks/search.py PART [SEED...]

`accuracy` and `mixtures` use the public sets. `speed` uses simulated spectra, on one core.
"""

import sys
import tracemalloc
from collections.abc import Iterator

import numpy as np
import pandas as pd
from common import SHARED, print_row, timed
from scipy.signal import savgol_filter
from sklearn.preprocessing import normalize
from threadpoolctl import threadpool_limits

import bandwise as bw
from bandwise.utils.parallel import cores

Deal = tuple[bw.Spectra, bw.Spectra]
"""A library, and the samples to look for in it."""


def correlations(new: np.ndarray, known: np.ndarray) -> np.ndarray:
    new, known = (normalize(savgol_filter(X, 11, 2, deriv=1)) for X in (new, known))
    return new @ known.T


def as_spectra(data: dict[str, np.ndarray]) -> bw.Spectra:
    X = data["X"].astype(float)
    if np.median(X) > 50 and X.max() < 200:
        X = -np.log10(np.clip(X / 100, 1e-6, None))
    kind = "intensity" if np.mean(X > 2) > 0.1 else "absorbance"
    return bw.Spectra(X, data["axis"], str(data["unit"]), kind, data["y"], data["group"])


def deals(seeds: list[int]) -> Iterator[tuple[str, Deal]]:
    """The published library as it is; from sets of ten classes or more, one spectrum of each."""
    for pattern in ("libraries/*.npz", "*.npz", "more/*.npz"):
        for path in sorted((SHARED / "data").glob(pattern)):
            data = dict(np.load(path))
            if len(set(data["y"])) < 10:
                continue
            spectra = as_spectra(data)
            if "split" in data:
                known = data["split"] == "library"
                yield path.stem, (spectra[known], spectra[~known])
                continue
            members = [np.flatnonzero(data["y"] == label) for label in np.unique(data["y"])]
            for rng in map(np.random.default_rng, seeds):
                for _ in range(3):
                    library = spectra[[rng.choice(rows) for rows in members]]
                    yield path.stem, (library, spectra[~np.isin(spectra.groups, library.groups)])


def accuracy(library: bw.Spectra, samples: bw.Spectra) -> dict[str, float]:
    hits = bw.search(library, samples)
    right = hits["label"].to_numpy().reshape(-1, 5) == samples.labels[:, None]
    strong = hits["match"].to_numpy()[::5] == "strong"
    listed = np.isin(samples.labels, library.labels)
    peer = library.labels[correlations(samples.values, library.values).argmax(axis=1)]
    absent = pd.concat(
        bw.search(library[library.labels != label], samples[samples.labels == label], top=1)
        for label in np.unique(samples.labels)
    )
    return {
        "correlation: first": np.mean((peer == samples.labels)[listed]),
        "first": right[listed, 0].mean(),
        "first five": right[listed].any(axis=1).mean(),
        "strong": strong.mean(),
        "strong and wrong": np.mean(strong & ~right[:, 0]),
        "absent: strong": np.mean(absent["match"] == "strong"),
    }


def mixtures(library: bw.Spectra, samples: bw.Spectra) -> dict[str, float]:
    """Simulated: the sum of two samples, each scaled to the same standard deviation."""
    prepared = bw.prepare_library(library)
    pairs = np.random.default_rng(0).integers(len(samples), size=(2, 200))
    main, other = (samples[rows] for rows in pairs[:, np.not_equal(*samples.labels[pairs])])
    first, second = (each.values / each.values.std(axis=1)[:, None] for each in (main, other))
    figures = {
        "pure: called a mixture": bw.search(prepared, samples, 1)["mixed_with"].notna().mean()
    }
    for share in (0.5, 0.25):
        hits = bw.search(prepared, main.replace(values=(1 - share) * first + share * second), 1)
        named = hits[["mixture_of", "mixed_with"]].to_numpy()
        found = [(named == each.labels[:, None]).any(axis=1) for each in (main, other)]
        both = np.all(found, axis=0)
        figures[f"{share:.0%}: both named"] = both.mean()
        figures[f"{share:.0%}: another pair"] = np.mean(hits["mixed_with"].notna() & ~both)
    return figures


def speed() -> None:
    rng = np.random.default_rng(0)
    axis = np.linspace(600, 4000, 1000)
    centres, widths = rng.uniform((600, 6), (4000, 60), (400, 2)).T[:, :, None]
    bands = np.exp(-0.5 * ((axis - centres) / widths) ** 2)

    def measured(heights: np.ndarray) -> bw.Spectra:
        values = heights @ bands + rng.normal(0, 0.003, (len(heights), len(axis)))
        return bw.Spectra(values, axis, "cm-1", "absorbance")

    print_row("References", "Prepare, s", "Search, s", "Correlation, s", "Peak memory, GB")
    for size in (10_000, 20_000, 40_000):
        heights = rng.random((size, 400)) * (rng.random((size, 400)) < 0.05)
        library, samples = measured(heights), measured(heights[:1000])
        preparing, prepared = timed(lambda: bw.prepare_library(library))  # noqa: B023
        searching, _ = timed(lambda: bw.search(prepared, samples), 3)  # noqa: B023
        peer, _ = timed(lambda: correlations(samples.values, library.values).shape, 3)  # noqa: B023
        tracemalloc.start()
        bw.search(library, samples)
        peak = (tracemalloc.get_traced_memory()[1] + library.values.nbytes) / 1e9
        tracemalloc.stop()
        print_row(f"{size:,}", *(f"{each:.2f}" for each in (preparing, searching, peer, peak)))


def main(part: str = "accuracy", *seeds: str) -> None:
    if part == "speed":
        with cores(1), threadpool_limits(1):
            return speed()
    trial = {"accuracy": accuracy, "mixtures": mixtures}[part]
    chosen = list(map(int, seeds)) or [11, 12, 13]
    rows = [{"set": name, **trial(*deal)} for name, deal in deals(chosen)]
    table = pd.DataFrame(rows).groupby("set", sort=False).mean()
    table.loc["mean"] = table.mean()
    print_row("Set", *table)
    for name, figures in table.iterrows():
        print_row(name, *(f"{figure:.1%}" for figure in figures))


if __name__ == "__main__":
    main(*sys.argv[1:])
