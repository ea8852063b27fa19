"""Training and identifying, timed beside scikit-learn and at several sizes.

    python benchmarks/speed.py [PART...]

The parts are train, update, identify, start, small, rows, sizes, large and neighbour.
Spectra are simulated, except in `large`. Run it on an idle machine; `train` takes minutes.
"""

import subprocess
import sys
import tempfile
import time
from functools import partial
from pathlib import Path
from subprocess import DEVNULL

import numpy as np
import psutil
from common import SHARED, error_rate, print_row, timed
from sklearn.model_selection import GridSearchCV
from sklearn.svm import SVC

import bandwise as bw
from bandwise.preprocessing.scatter import snv

BANDWISE = [sys.executable, "-m", "bandwise"]


def run(*command):
    """The peak memory of a command, in GB."""
    process, peak = psutil.Popen(list(map(str, command)), stdout=DEVNULL, stderr=DEVNULL), 0
    while process.poll() is None:
        peak = max(peak, process.memory_info().rss)
        time.sleep(0.002)
    assert process.returncode in (0, 1, 3), command  # 1 and 3 are about the samples
    return peak / 1e9


def write(spectra, path):
    header = ",".join(["name", "class", *(f"{position:.4f}" for position in spectra.axis)])
    with path.open("w", encoding="utf-8") as file:
        print(header, file=file)
        for name, label, row in zip(spectra.names, spectra.labels, spectra.values, strict=True):
            file.write(f"{name},{label},")
            np.savetxt(file, row[None], "%.6f", ",")
    return path


def train_command(spectra, folder):
    table = write(spectra, folder / "table.csv")
    options = ("--label", "class", "--group", "none", "-o", folder / "model.bwm")
    return (*BANDWISE, "train", table, *options)


def cold(*command):
    """The median time of seven runs. Nothing watches their memory, which would take a core."""
    once = partial(subprocess.run, command, check=True, capture_output=True)
    return float(np.median([timed(once)[0] for _ in range(7)]))


def beside(job, ours, peer, theirs):
    print_row(job, f"{ours:.2f} s", peer, f"{theirs:.2f} s", f"{ours / theirs:.3f}")


def train(folder):
    spectra = bw.simulate_orchids()
    ours = cold(*train_command(spectra, folder))
    kept = np.arange(len(spectra)) % 3 > 0
    grid = {name: 2.0 ** np.arange(-8, 9) for name in ("C", "gamma")}
    search = GridSearchCV(SVC(), grid, cv=3, n_jobs=2)
    theirs, _ = timed(lambda: search.fit(snv(spectra.values[kept]), spectra.labels[kept]))
    beside("`bandwise train`, 477 x 7157", ours, "GridSearchCV, 318 x 7157", theirs)


def update(folder):
    everything = bw.simulate_orchids(477 + 39)
    local = everything[477:].replace(values=1.5 * everything.values[477:])
    model = bw.train(everything[:477])
    ours, _ = timed(lambda: bw.update(model, local))
    both = everything.replace(values=np.vstack([everything.values[:477], local.values]))
    theirs, _ = timed(lambda: bw.train(both))
    beside("update 477 x 7157 with 39 of another instrument", ours, "train anew", theirs)


def identify(folder):
    spectra, new = bw.simulate_orchids(), bw.simulate_orchids(10_000, seed=1)
    model = bw.train(spectra, validate=False)
    svc, treated = SVC(C=256).fit(snv(spectra.values), spectra.labels), snv(new.values)
    ours, _ = timed(lambda: model.identify(new), 2)
    theirs, _ = timed(lambda: svc.predict(treated))
    size = len(model.to_bytes()) / 1e6
    beside(f"identify 10,000 (model: {size:.0f} MB)", ours, "SVC.predict", theirs)


def start(folder):
    bw.train(spectra := bw.simulate_orchids(), validate=False).save(folder / "model.bwm")
    np.savetxt(folder / "one.csv", np.c_[spectra.axis, spectra.values[0]], delimiter=",")

    peer = "import sklearn.svm, pandas"
    theirs = cold(sys.executable, "-c", peer)
    one = cold(*BANDWISE, "identify", folder / "model.bwm", folder / "one.csv")
    beside("`bandwise identify`, one spectrum", one, peer, theirs)
    beside("`bandwise --help`", cold(*BANDWISE, "--help"), peer, theirs)


def small(folder):
    tiny, usual = bw.simulate_orchids(60, 200), bw.simulate_orchids()
    for workflow in (bw.select, bw.compare):
        ours, theirs = (timed(partial(workflow, spectra), 3)[0] for spectra in (tiny, usual))
        beside(f"`{workflow.__name__}`, 60 x 200", ours, "the same, 477 x 7157", theirs)


def rows(folder):
    """Every command on a table, and on one of ten times the rows."""
    few, many = (every_command(count, folder) for count in (500, 5000))
    for command, (seconds, memory) in many.items():
        job = f"`bandwise {command}`, 5,000 x 1868 (peak {memory:.1f} GB)"
        beside(job, seconds, "the same, 500 rows", few[command][0])


def every_command(count, folder):
    """Times and peak memory. Models and libraries are of the same size as the new spectra."""
    known = write(bw.simulate_orchids(count, 1868, seed=2), folder / "known.csv")
    new = write(bw.simulate_orchids(count, 1868, seed=3), folder / "new.csv")
    model, labelled = folder / "model.bwm", ("--label", "class", "--group", "none")
    commands = {
        "inspect": (known, *labelled),
        "convert": (known, "-o", folder / f"{count}.csv"),
        "train": (known, *labelled, "-o", model),
        "identify": (model, new),
        "verify": (model, new, "--label", "class"),
        "validate": (model, new, *labelled),
        "update": (model, new, *labelled, "-o", folder / "updated.bwm"),
        "search": (known, new),
        "select": (known, *labelled),
        "compare": (known, *labelled),
    }
    return {name: timed(partial(run, *BANDWISE, name, *words)) for name, words in commands.items()}


def sizes(folder):
    for count, points, classes in [
        (60, 200, 13),
        (477, 7157, 13),
        (4770, 7157, 13),
        (2000, 1000, 100),
        (50_000, 125, 13),
    ]:
        spectra = bw.simulate_orchids(count, points, n_classes=classes)
        seconds, memory = timed(partial(run, *train_command(spectra, folder)))
        job = f"`bandwise train`, {count} x {points}, {classes} classes"
        print_row(job, f"{seconds:.1f} s", f"peak {memory:.2f} GB", "", "")


def large(folder):
    data = dict(np.load(SHARED / "data" / "large" / "plastics_big_ftir.npz"))
    results = [
        timed(
            lambda method=method, treat=treat: error_rate(
                data, lambda X, y, groups, new: method.fit(treat(X), y, groups).predict(treat(new))
            )
        )
        for method, treat in [(bw.EnsembleClassifier(), np.asarray), (bw.SVMClassifier(), snv)]
    ]
    (ours, error), (theirs, their_error) = results
    beside(f"5,045 real spectra, error {error:.2%}", ours, f"tuned SVM, {their_error:.2%}", theirs)


def neighbour(folder):
    spectra = bw.simulate_orchids()
    alone, _ = timed(lambda: bw.train(spectra), 2)
    spin = "import numpy as np\nA = np.ones((2000, 2000))\nwhile True: A @ A"
    with subprocess.Popen([sys.executable, "-c", spin]) as busy:
        try:
            crowded, _ = timed(lambda: bw.train(spectra))
        finally:
            busy.kill()
    beside("train beside a busy program", crowded, "train alone", alone)


if __name__ == "__main__":
    every_part = (train, update, identify, start, small, rows, sizes, large, neighbour)
    parts = {part.__name__: part for part in every_part}
    print("| Job | Time | Beside | Its time | Ratio |\n|---|---:|---|---:|---:|")
    for name in sys.argv[1:] or parts:
        with tempfile.TemporaryDirectory() as scratch:
            parts[name](Path(scratch))
