"""Verdicts on the public sets: for genuine samples, for classes left out, and for nonsense.

    python benchmarks/verdicts.py [--method ensemble] [--select forward:38] [--sets olive,meat]

Genuine samples are those of the fixed folds. Each class is left out of one fold's training rows,
and all its spectra are shown to that model. SIMCA accepts what fits at least one of its classes.
"""

import argparse

import numpy as np
import pandas as pd
from common import fixed_folds, print_row, public_sets

from bandwise import SIMCAClassifier, Spectra
from bandwise.model.identifier import Identifier
from bandwise.model.recipe import Recipe
from bandwise.preprocessing.scatter import snv

COLUMNS = (
    "unknown",
    "identified",
    "error, identified",
    "error, forced",
    "left out: identified",
    "left out: unknown",
    "left out: SIMCA accepts",
    "nonsense identified",
)


def answers(identifier, values):
    needed = values[:, identifier.chain.features.needed]
    return identifier.examine(needed).table(identifier.classes)


def nonsense(values, other):
    """Noise, flat lines, mirror images and another material, all on the scale of `values`."""
    noise = np.random.default_rng(0).normal(size=values.shape)
    positions = np.linspace(0, other.shape[1] - 1, values.shape[1]).astype(int)
    shapes = (noise, 0 * noise, snv(other[:200, positions]))
    return np.vstack([values[:, ::-1], *(values.mean() + values.std() * s for s in shapes)])


def measure(recipe, data, other):
    spectra = Spectra(data["X"], data["axis"], labels=data["y"], groups=data["group"])
    folds = list(fixed_folds(data))
    fits = [(Identifier.fit(recipe, spectra[train], 0.05), spectra[test]) for train, test in folds]
    genuine = pd.concat(answers(fit, new.values).assign(truth=new.labels) for fit, new in fits)
    genuine["wrong"] = genuine["label"] != genuine["truth"]
    passed = genuine["verdict"] == "identified"

    left_out = []
    classes = np.unique(spectra.labels)
    for number, label in enumerate(classes if len(classes) >= 4 else []):
        known = spectra[folds[number % 3][0] & (spectra.labels != label)]
        strangers = spectra.values[spectra.labels == label]
        verdicts = answers(Identifier.fit(recipe, known, 0.05), strangers)["verdict"]
        simca = SIMCAClassifier().fit(snv(known.values), known.labels, known.groups)
        accepted = simca.membership(snv(strangers)).any(axis=1)
        left_out.append(np.mean([verdicts == "identified", verdicts == "unknown", accepted], 1))

    absurd = answers(fits[0][0], nonsense(fits[0][1].values, other))
    return genuine, [
        (genuine["verdict"] == "unknown").mean(),
        passed.mean(),
        genuine["wrong"][passed].mean(),
        genuine["wrong"].mean(),
        *(np.mean(left_out, axis=0) if left_out else [np.nan] * 3),
        (absurd["verdict"] == "identified").mean(),
    ]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--method", default="ensemble")
    parser.add_argument("--preprocess")
    parser.add_argument("--select")
    parser.add_argument("--sets", default="")
    arguments = parser.parse_args()
    recipe = Recipe(arguments.method, arguments.preprocess, arguments.select)
    meats, plastics = (data["X"] for data in public_sets(["meat", "microplastics"]).values())

    print_row("Set", *COLUMNS)
    print_row("---", *["---:"] * len(COLUMNS))
    tables, rows = [], []
    for name, data in public_sets(arguments.sets.split(",")).items():
        other = meats if name.startswith("microplastics") else plastics
        table, row = measure(recipe, data, other.astype(float))
        tables.append(table)
        rows.append(row)
        print_row(name, *("" if np.isnan(share) else f"{share:.1%}" for share in row))
    print_row("**Mean**", *(f"**{share:.1%}**" for share in np.nanmean(rows, axis=0)))

    print("\n| Probability given | Answers | Mean probability | Right |\n|---|---:|---:|---:|")
    genuine = pd.concat(tables)
    for span, part in genuine.groupby(pd.cut(genuine["probability"], [0, 0.7, 0.85, 0.95, 1])):
        right = 1 - part["wrong"].mean()
        print_row(span, len(part), f"{part['probability'].mean():.1%}", f"{right:.1%}")


if __name__ == "__main__":
    main()
