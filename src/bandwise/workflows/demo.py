"""The simulated orchid study, and the small set of files that the tutorial practises on."""

from pathlib import Path

import numpy as np
from scipy.spatial.distance import cdist

from bandwise.model.model import Model
from bandwise.simulation import PLANTED_BANDS, simulate_orchids, simulate_typical, variety_profiles
from bandwise.utils.atomic import replacing
from bandwise.utils.outputs import OutputKind, check_kind
from bandwise.workflows.validate import Assessment, validate

SIMULATED = "Simulated by bandwise demo"
PRACTICE = OutputKind("a simulated spectrum", {SIMULATED})
VARIETIES, PRACTICE_VARIETIES = 13, 4
FOREIGN_BAND, FOREIGN_ABSORBANCE = 1712, 0.15
"""The other species has this band several times as strong as any variety."""
BLENDED_LEAVES = 10
"""A blend is ground from several leaves."""
WEAK = 0.05
"""The size of a scan with too little sample."""

Scans = dict[str, tuple[np.ndarray, np.ndarray]]
"""The axis and the values of each file, by its name."""


def new_plants(model: Model, seed: int) -> Assessment:
    """The model on new plants, of its own varieties and of three others."""
    return validate(model, simulate_orchids(240, seed=seed, n_classes=VARIETIES + 3))


def write_practice_files(folder: Path, seed: int) -> dict[str, str]:
    """Write a small training set and a day's samples. Returns what each of those samples is."""
    samples = _samples(seed + 2)
    scans = _training_scans(seed)
    for number, (axis, values) in enumerate(samples.values(), 1):
        scans[f"today/sample{number}.csv"] = axis, values
    for name in scans:
        check_kind(folder / name, PRACTICE)
    for name, columns in scans.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        with replacing(folder / name) as file:
            header = f"{SIMULATED}\nWavenumber (cm-1),Absorbance"
            np.savetxt(file, np.transpose(columns), "%.5f", ",", header=header, comments="")
    return {f"sample{number}.csv": truth for number, truth in enumerate(samples, 1)}


def _training_scans(seed: int) -> Scans:
    """Two scans of each plant, in a folder per variety."""
    rng = np.random.default_rng(seed)
    plants = simulate_orchids(60, 864, seed, PRACTICE_VARIETIES)
    scans = {}
    for number, (label, values) in enumerate(zip(plants.labels, plants.values, strict=True), 1):
        for letter in "ab":
            scan = values * rng.normal(1, 0.05) + rng.normal(0, 0.001 * values.max(), len(values))
            scans[f"training/{label}/plant{number:02}_{letter}.csv"] = plants.axis, scan
    return scans


def _samples(seed: int) -> Scans:
    """By what they are. They suit the demo's model and that of the small training set.

    They are clear cases by their chemistry. No model chooses them.
    """
    profiles = variety_profiles(PRACTICE_VARIETIES)
    names = [f"simulated-{number:02}" for number in range(1, len(profiles) + 1)]
    apart = cdist(profiles, profiles)
    main, added = np.unravel_index(apart.argmax(), apart.shape)
    foreign = profiles.mean(axis=0)
    foreign[PLANTED_BANDS.index(FOREIGN_BAND)] = FOREIGN_ABSORBANCE
    blend = np.tile(0.6 * profiles[main] + 0.4 * profiles[added], (BLENDED_LEAVES, 1))
    leaves = simulate_typical(np.vstack([profiles[:3], foreign, blend]), seed)
    first, second, third, other, *blended = leaves.values
    samples = {
        **dict(zip(names[:3], (first, second, third), strict=True)),
        f"{names[main]} with 40% of {names[added]}": np.mean(blended, axis=0),
        f"another species, with a strong band at {FOREIGN_BAND} cm-1": other,
        "a scan with too little sample": WEAK * first,
    }
    return {truth: (leaves.axis, values) for truth, values in samples.items()}
