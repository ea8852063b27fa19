"""The error of each method on new splits of the public sets, beside the yardstick.

    python benchmarks/accuracy.py [--methods kl,svm] [--sets olive,meat] [--seeds 21,22]

The default model and the yardstick always run. Seeds 0 to 3 were used to choose the defaults.
"""

import argparse
from functools import partial

import numpy as np
import pandas as pd
from common import SEEDS, print_row, shared_trials

from bandwise.model.recipe import Recipe

trials = shared_trials()


def method_error(method, data):
    """On the same splits as the trial of the default model."""
    wrong = []
    for shift in range(3 if len(data.y) < 400 else 1):
        for train, test in data.deal(shift):
            chain = Recipe(method).fit(data.labelled(train))
            wrong.append(chain.predict(data.X[test]) != data.y[test])
    return np.concatenate(wrong).mean()


def errors(methods, data):
    return trials.accuracy(data) | {method: method_error(method, data) for method in methods}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--methods", default="")
    parser.add_argument("--sets", default="")
    parser.add_argument("--seeds", default=SEEDS)
    arguments = parser.parse_args()
    trial = partial(errors, [method for method in arguments.methods.split(",") if method])
    paths = [p for p in trials.CLASSIFIED if p.stem.startswith(tuple(arguments.sets.split(",")))]
    runs = [trials.run(trial, paths, int(seed)) for seed in arguments.seeds.split(",")]
    table = pd.concat(runs).groupby(level=0, sort=False).mean()

    print_row("Set", "default", *table.columns[1:])
    print_row("---", *["---:"] * len(table.columns))
    for name, row in table.iterrows():
        print_row(name, *(f"{error:.2%}" for error in row))
    ratios = (run.at["mean", "error"] / run.at["mean", "yardstick"] for run in runs)
    print("\nDefault over yardstick, per seed:", *(f"{ratio:.3f}" for ratio in ratios))


if __name__ == "__main__":
    main()
