"""The Karhunen-Loeve paper's methods: its experiment, their errors, SIMCA's limits, and speed.

python benchmarks/kl_paper.py [experiment] [errors] [rejection] [speed]
"""

import sys

import numpy as np
from common import error_rate, fixed_folds, print_row, public_sets, timed
from sklearn.base import clone
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis

import bandwise as bw
from bandwise.classifiers.simca import RULES
from bandwise.preprocessing.scatter import snv
from bandwise.utils.parallel import one_blas_thread
from bandwise.workflows.papers import KARHUNEN_LOEVE

NEAREST_SETS = ("fibres", "fabric", "olive", "mayonnaise")
PRINTED = KARHUNEN_LOEVE.methods
VARIANTS = {
    "K-L, paper": ("kl", PRINTED["kl"]),
    "K-L, paper, with d2 = 0": ("kl", {**PRINTED["kl"], "d2": 0}),
    "K-L, default": ("kl", {}),
    "SIMCA, paper": ("simca", PRINTED["simca"]),
    "SIMCA, default": ("simca", {}),
    "LS-SVM, paper": ("lssvm", PRINTED["lssvm"]),
    "LS-SVM, default": ("lssvm", {}),
    "PLS-DA": ("plsda", {}),
}


def header(*cells: str) -> None:
    print()
    print_row(*cells)
    print_row(*["---"] * len(cells))


def experiment() -> None:
    """Accuracy on the rank-KS prediction set, and in brackets by cross-validation."""
    studies = {
        name: bw.Spectra(
            data["X"],
            axis=data["axis"],
            kind="transmittance" if name.startswith("fibres") else None,
            labels=data["y"],
            groups=data["group"],
        )
        for name, data in public_sets(NEAREST_SETS).items()
    }
    header("Method", *studies)
    for title, (method, fixed) in VARIANTS.items():
        cells = []
        for spectra in studies.values():
            once, folded = (
                bw.compare(spectra, method, split=split, settings={method: fixed}).best.prediction
                for split in ("rank-ks", "cv")
            )
            cells.append(f"{once.correct.sum()}/{once.n_spectra} ({folded.accuracy:.1%})")
        print_row(title, *cells)


def errors() -> None:
    methods = [bw.KLClassifier(), bw.SIMCAClassifier(), bw.LSSVMClassifier(), bw.PLSDAClassifier()]
    header("Error on SNV", "K-L", "SIMCA", "LS-SVM", "PLS-DA")
    rates = []
    for name, data in public_sets().items():
        data["X"] = snv(data["X"].astype(float))
        rates.append([error_rate(data, predictor(method)) for method in methods])
        print_row(name, *(f"{rate:.1%}" for rate in rates[-1]))
    print_row("Mean", *(f"{rate:.1%}" for rate in np.mean(rates, axis=0)))


def predictor(method):
    return lambda X, y, groups, new: clone(method).fit(X, y, groups).predict(new)


def rejection() -> None:
    """Genuine held-out spectra that their own class rejects, at a nominal 5%."""
    header("Rejected by SIMCA", *RULES)
    rates = []
    for name, data in public_sets().items():
        rates.append([rejection_rate(data, rule) for rule in RULES])
        print_row(name, *(f"{rate:.1%}" for rate in rates[-1]))
    print_row("Mean", *(f"{rate:.1%}" for rate in np.mean(rates, axis=0)))


def rejection_rate(data: dict[str, np.ndarray], rule: str) -> float:
    X, y, groups = snv(data["X"].astype(float)), data["y"], data["group"]
    accepted = []
    for train, test in fixed_folds(data):
        model = bw.SIMCAClassifier(rule=rule).fit(X[train], y[train], groups[train])
        accepted.append(model.membership(X[test])[y[test, None] == model.classes_])
    return 1 - np.concatenate(accepted).mean()


def speed() -> None:
    simulated = bw.simulate_orchids(n_spectra=318, n_points=7157)
    X, y = snv(simulated.values), simulated.labels
    lda, _ = timed(lambda: LinearDiscriminantAnalysis().fit(X, y), 5)
    with one_blas_thread():  # the peer gets whichever suits it
        lda = min(lda, timed(lambda: LinearDiscriminantAnalysis().fit(X, y), 5)[0])
    header("Fit at 318 x 7157, simulated", "Seconds", "Times as fast as LDA")
    print_row("scikit-learn's LDA", f"{lda:.3f}", 1)
    for title, model in (
        ("K-L, fixed", bw.KLClassifier(12, 3, 1e-4)),
        ("K-L, tuned", bw.KLClassifier()),
    ):
        seconds, _ = timed(lambda model=model: model.fit(X, y), 5)
        print_row(title, f"{seconds:.3f}", f"{lda / seconds:.1f}")


if __name__ == "__main__":
    for part in experiment, errors, rejection, speed:
        if part.__name__ in sys.argv or len(sys.argv) == 1:
            part()
