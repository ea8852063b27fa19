"""The simulated orchid study, and the small set of files that the tutorial practises on."""

from pathlib import Path

import numpy as np
import pandas as pd

from bandwise.model.model import Model
from bandwise.simulation import simulate_orchids
from bandwise.utils.atomic import replacing
from bandwise.utils.outputs import OutputKind, check_kind
from bandwise.workflows.validate import Assessment, validate

SIMULATED = "Simulated by bandwise demo"
PRACTICE = OutputKind("a simulated spectrum", {SIMULATED})
WEAK = 0.05
"""The size of a scan with too little sample."""


def new_plants(model: Model, seed: int) -> tuple[Assessment, pd.DataFrame]:
    """The model on new plants, of its own varieties and of three others.

    The table has the plant of median strangeness from some of the varieties, and a weak scan.
    """
    plants = simulate_orchids(n_spectra=240, seed=seed, n_classes=len(model.classes) + 3)
    assessment = validate(model, plants)
    varieties = assessment.answers["strangeness"].groupby(plants.labels)
    middle = varieties.agg(lambda scores: scores.sort_values().index[len(scores) // 2])
    known = middle.index.isin(model.classes)
    examples = plants[[*middle[known][:4], *middle[~known], middle.iloc[0]]]
    examples.values[-1] *= WEAK
    names = [
        *(f"a {label}" for label in middle.index[known][:4]),
        *(f"a {label}, not trained on" for label in middle.index[~known]),
        "too little sample",
    ]
    return assessment, model.identify(examples.replace(names=np.array(names), groups=None))


def write_practice_files(folder: Path, seed: int) -> None:
    """Two scans of each plant in a folder per variety, and a day's samples to identify."""
    rng = np.random.default_rng(seed)
    plants = simulate_orchids(n_spectra=60, n_points=864, seed=seed, n_classes=4)
    today = simulate_orchids(n_spectra=5, n_points=864, seed=seed + 1, n_classes=5).values
    scans = {
        f"training/{label}/plant{number:02}_{scan}.csv": values
        for number, (label, values) in enumerate(zip(plants.labels, plants.values, strict=True), 1)
        for scan in "ab"
    }
    scans |= {f"today/sample{n}.csv": row for n, row in enumerate([*today, WEAK * today[0]], 1)}
    for name in scans:
        check_kind(folder / name, PRACTICE)
    for name, values in scans.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        scan = values * rng.normal(1, 0.05) + rng.normal(0, 0.001 * values.max(), len(values))
        with replacing(folder / name) as file:
            header = f"{SIMULATED}\nWavenumber (cm-1),Absorbance"
            np.savetxt(file, np.c_[plants.axis, scan], "%.5f", ",", header=header, comments="")
