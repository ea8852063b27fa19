"""The orchid paper's methods beside their plain implementations, and the selectors' errors.

python benchmarks/orchid_paper.py ssae svm cars     # speed at 318 x 7157; ssae needs PyTorch
python benchmarks/orchid_paper.py selectors         # the SVM on 38 bands, on the public sets
python benchmarks/orchid_paper.py forms             # both forms of the SSAE beside the SVM
python benchmarks/orchid_paper.py experiment        # the paper, on simulated orchids and chickpeas
"""

import argparse
from functools import partial

import numpy as np
from common import error_rate, print_row, public_sets, timed
from sklearn.cross_decomposition import PLSRegression
from sklearn.model_selection import GridSearchCV
from sklearn.svm import SVC

import bandwise as bw
from bandwise.catalog import SELECTORS
from bandwise.classifiers.svm.classifier import GRIDS
from bandwise.linalg.kernels import squared_distances, typical_distance
from bandwise.preprocessing.scatter import snv
from bandwise.selection.cars import CARSRun
from bandwise.utils.codes import codes_of
from bandwise.validation.splits import tuning_folds


def torch_network(X, y, ours):
    """The same widths, losses and epochs on every point, with full-batch Adam in float32."""
    import torch
    from torch import nn

    def minimise(module, loss, epochs):
        optimiser = torch.optim.Adam(module.parameters())
        for _ in range(epochs):
            optimiser.zero_grad()
            loss().backward()
            optimiser.step()

    def pretrain(signal, width):
        encoder = nn.Sequential(nn.Linear(signal.shape[1], width), nn.Sigmoid())
        decoder, rho = nn.Linear(width, signal.shape[1]), ours.sparsity

        def loss():
            hidden = encoder(signal)
            mean = hidden.mean(0).clamp(1e-6, 1 - 1e-6)
            kl = rho * torch.log(rho / mean) + (1 - rho) * torch.log((1 - rho) / (1 - mean))
            return (decoder(hidden) - signal).square().sum(1).mean() / 2 + ours.beta * kl.mean()

        minimise(nn.ModuleList([encoder, decoder]), loss, ours.pretrain_epochs)
        return encoder

    torch.manual_seed(0)
    inputs, labels = torch.tensor(X, dtype=torch.float32), torch.tensor(y)
    network = nn.Sequential()
    for width in ours.hidden_layer_sizes:
        network.append(pretrain(network(inputs).detach(), width))
    network.append(nn.Linear(width, int(y.max()) + 1))

    def loss():
        decay = ours.weight_decay / 2 * network[-1].weight.square().sum()
        return nn.functional.cross_entropy(network(inputs), labels) + decay

    minimise(network, loss, ours.epochs)


def ssae(X, y):
    import torch  # noqa: F401  (so that the import is not timed)

    ours = bw.SSAEClassifier(n_networks=1)
    peer, _ = timed(lambda: torch_network(X, y, ours))
    return "One SSAE network", "PyTorch", timed(lambda: ours.fit(X, y), 3)[0], peer, ""


def svm(X, y):
    seconds, ours = timed(lambda: bw.SVMClassifier().fit(X, y), 3)
    centred = X - X.mean(axis=0)
    Cs, gammas = map(np.exp2, GRIDS["relative"])
    gammas /= typical_distance(squared_distances(centred, centred))
    folds = tuning_folds(y, np.arange(len(y)))
    search = GridSearchCV(SVC(), {"C": Cs, "gamma": gammas}, cv=folds, n_jobs=2)
    peer, _ = timed(lambda: search.fit(X, y))
    scores = search.cv_results_["mean_test_score"].reshape(len(Cs), len(gammas))
    at_ours = scores[np.abs(Cs - ours.C_).argmin(), np.abs(gammas - ours.gamma_).argmin()]
    check = f"the peer scores our point {at_ours:.1%}, and its own {search.best_score_:.1%}"
    return "SVM grid", "GridSearchCV(SVC(), n_jobs=2)", seconds, peer, check


def sklearn_pls(X, y, count):
    """Every number of components from one fit, as in Bandwise."""
    targets = np.eye(y.max() + 1)[y]
    pls = PLSRegression(count, scale=False).fit(X, targets)
    coefficients = np.cumsum(pls.x_rotations_.T[:, :, None] * pls.y_loadings_.T[:, None], axis=0)
    return coefficients, targets.mean(axis=0) - X.mean(axis=0) @ coefficients


def cars(X, y):
    def peer_bands():
        run = CARSRun(X, y, tuning_folds(y, np.arange(len(y))), pls=sklearn_pls)
        return run.winner(run.rounds(50, np.random.default_rng(0)), None)

    seconds, ours = timed(lambda: bw.CARSSelector().fit(X, y), 3)
    peer, bands = timed(peer_bands)
    check = f"{len(ours.bands_)} bands, and the peer {len(bands)}"
    return "CARS", "the same on PLSRegression", seconds, peer, check


def svm_on_bands(selector, X, y, groups, new):
    X, new = snv(X), snv(new)
    if selector in SELECTORS:
        bands = getattr(bw, SELECTORS[selector])(n_bands=38).fit(X, y, groups).bands_
        X, new = X[:, bands], new[:, bands]
    return bw.SVMClassifier().fit(X, y, groups).predict(new)


def print_header(*names):
    print_row(*names)
    print_row(*["---"] * len(names))


def selectors(set_names):
    names, errors = ["full spectrum", *SELECTORS], []
    print_header("Set", *names)
    for set_name, data in public_sets(set_names).items():
        errors.append([error_rate(data, partial(svm_on_bands, name)) for name in names])
        print_row(set_name, *(f"{error:.1%}" for error in errors[-1]))
    print_row("Mean error", *(f"{error:.1%}" for error in np.mean(errors, axis=0)))


def on_snv(classifier, X, y, groups, new):
    return classifier.fit(snv(X), y, groups).predict(snv(new))


def forms(set_names):
    """On the sets of up to 1,000 points."""
    classifiers = [bw.SSAEClassifier(form="paper"), bw.SSAEClassifier(), bw.SVMClassifier()]
    print_header("Accuracy on SNV", "SSAE, paper", "SSAE, default", "SVM")
    rates = []
    for set_name, data in public_sets(set_names).items():
        if data["X"].shape[1] <= 1000:
            rates.append([1 - error_rate(data, partial(on_snv, each)) for each in classifiers])
            print_row(set_name, *(f"{rate:.1%}" for rate in rates[-1]))
    print_row("Mean", *(f"{rate:.1%}" for rate in np.mean(rates, axis=0)))


def experiment(n_points):
    (chickpeas,) = public_sets(["chickpea"]).values()
    studies = {
        "Simulated orchids": bw.simulate_orchids(n_points=n_points),
        "Chickpeas": bw.Spectra(chickpeas["X"], chickpeas["axis"], labels=chickpeas["y"]),
    }
    results = [bw.compare(spectra, paper="orchid") for spectra in studies.values()]
    print_header("Calibration / prediction (bands)", *studies)
    for entries in zip(*(result.entries for result in results), strict=True):
        print_row(entries[0].name, *map(accuracies, entries))


def accuracies(entry):
    bands = f" ({entry.n_bands})" if entry.n_bands else ""
    return f"{entry.calibration.accuracy:.1%} / {entry.prediction.accuracy:.1%}{bands}"


def main():
    races = {"ssae": ssae, "svm": svm, "cars": cars}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="+", choices=[*races, "selectors", "forms", "experiment"])
    parser.add_argument("--points", type=int, default=7157, help="of the simulated spectra")
    parser.add_argument("--sets", nargs="*", default=(), help="the public sets to use")
    options = parser.parse_args()
    if chosen := [races[part] for part in options.parts if part in races]:
        spectra = bw.simulate_orchids(318, options.points)
        print_header(f"318 x {options.points}", "Peer", "Bandwise", "Peer's time", "Ratio", "Check")
        for race in chosen:
            job, peer, ours, theirs, check = race(snv(spectra.values), codes_of(spectra.labels))
            print_row(job, peer, f"{ours:.2f} s", f"{theirs:.1f} s", f"{theirs / ours:.1f}x", check)
    if "selectors" in options.parts:
        selectors(options.sets)
    if "forms" in options.parts:
        forms(options.sets)
    if "experiment" in options.parts:
        experiment(options.points)


if __name__ == "__main__":
    main()
