"""The Karhunen-Loève paper: its classifier, SIMCA and the LS-SVM, on one rank-KS split."""

from typing import cast

import pandas as pd

from bandwise.classifiers.kl import KLClassifier
from bandwise.model.recipe import Chain
from bandwise.spectra import LabelledSpectra
from bandwise.validation.metrics import Performance
from bandwise.workflows.papers.paper import Paper, PaperComparison, PaperTable

NAMES = {"simca": "SIMCA", "lssvm": "LS-SVM", "kl": "K-L"}
DEVIATIONS = "The distance of each spectrum from the mean of each class. The nearest is the answer."
_INDICATORS = ("sensitivity", "precision", "specificity")


def deviations(chain: Chain, spectra: LabelledSpectra) -> pd.DataFrame:
    """The paper's Table 5, for a `chain` that ends in a K-L classifier."""
    kl = cast(KLClassifier, chain.classifier)
    distances = kl.distances(chain.features.transform(spectra.values))
    nearest = kl.classes_[distances.argmin(axis=1)]
    answers = pd.DataFrame({"name": spectra.names, "real": spectra.labels, "prediction": nearest})
    return answers.join(pd.DataFrame(distances, columns=[f"to {name}" for name in kl.classes_]))


def _tables(result: PaperComparison) -> list[PaperTable]:
    _, test = result.splits[0]
    first = " The first fold is shown." if len(result.splits) > 1 else ""
    simca = result.printed("simca").folds[0].prediction
    tested = {name: result.printed(method).prediction for method, name in NAMES.items()}
    indicators = [
        PaperTable(
            number,
            f"Sensitivity, precision and specificity of {name}",
            f"On the validation set.{also}",
            tested[name].per_class.reset_index(),
            _INDICATORS,
        )
        for number, name, also in (
            (7, "SIMCA", " For its oils, the paper has this as Table 10."),
            (8, "LS-SVM", ""),
            (9, "K-L", " For its oils, the paper has this as Table 11."),
        )
    ]
    return [
        PaperTable(
            1,
            "The calibration and validation sets",
            f"For its oils, the paper has this as Table 2.{first}",
            _counts(result),
        ),
        PaperTable(
            3,
            "LS-SVM with different numbers of principal components",
            "Gamma and sigma² are tuned within the calibration set, and the accuracy is that on "
            f"the validation set. The best row may be best by chance.{first}",
            _sweep(result),
            ["accuracy"],
        ),
        PaperTable(
            4,
            "Predictions of the validation set with SIMCA",
            f"Each spectrum gets the class for which its F is smallest.{first}",
            pd.DataFrame(
                {"name": simca.names, "real": simca.labels, "prediction": simca.predicted}
            ),
        ),
        PaperTable(
            5,
            "Predictions of the validation set with K-L",
            f"{DEVIATIONS}{first}",
            deviations(result.printed("kl").chain, result.spectra[test]),
        ),
        PaperTable(
            6,
            "Comparison of the classification results",
            "CCR is the correct classification rate, over the spectra of the validation set.",
            pd.DataFrame({"method": name, **_tally(each)} for name, each in tested.items()),
            ["CCR"],
        ),
        *indicators,
    ]


def _counts(result: PaperComparison) -> pd.DataFrame:
    counts = result.counts.rename(columns=lambda name: name.replace("prediction", "validation"))
    if counts["samples"].equals(counts["spectra"]):
        counts = counts.filter(like="samples")
    return counts.reset_index()


def _sweep(result: PaperComparison) -> pd.DataFrame:
    rows = [entry.folds[0].parameters | _tally(entry.folds[0].prediction) for entry in result.sweep]
    table = pd.DataFrame(rows).drop_duplicates("n_components")  # a small set holds fewer
    names = {"n_components": "components", "CCR": "accuracy"}
    return table.drop(columns="wrong").rename(columns=names)


def _tally(performance: Performance) -> dict[str, float]:
    tested = len(performance.correct)
    correct = int(performance.correct.sum())
    return {
        "tested": tested,
        "correct": correct,
        "wrong": tested - correct,
        "CCR": correct / tested,
    }


KARHUNEN_LOEVE = Paper(
    name="karhunen-loeve",
    title="the Karhunen-Loève paper",
    pretreatment="snv,center",
    split="rank-ks",
    methods={
        "lssvm": {"n_components": 15},
        "simca": {"rule": "paper"},
        "kl": {"d2": 3, "shrinkage": 0, "scaling": "printed", "weighted_entropy": True},
    },
    improved=("lssvm", "simca", "kl"),
    sweeps={"lssvm": [{"n_components": count} for count in range(3, 16)]},
    departures="The paper cites rank-KS without defining it: here it is Kennard-Stone within each "
    "class. K-L takes the pseudo-inverse of the within-class scatter, which has no inverse when "
    "there are more points than spectra. It divides W1 and W2 each by its own norm, as sections "
    "3.2 and 3.3 do. With the one norm of section 3.4, W2 would count for almost nothing, as with "
    "the setting kl.d2=0. SIMCA's numbers of components, and the LS-SVM's gamma and sigma², are "
    "tuned within the calibration set.",
    tables=_tables,
)
