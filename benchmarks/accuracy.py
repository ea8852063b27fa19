"""Error and time of each method on the public sets' fixed folds, beside the peers.

    python benchmarks/accuracy.py [--methods ensemble,kl] [--sets olive,meat] [--no-yardstick]

The yardstick runs here, side by side. The other peers' errors are those recorded with the data.
"""

import argparse
import json
import runpy
import warnings
from functools import partial

import numpy as np
from common import SHARED, error_rate, print_row, public_sets, timed

from bandwise import Spectra
from bandwise.catalog import METHODS
from bandwise.model.recipe import Recipe

RECORDED = {"minirocket": "MiniROCKET", "aom_plsda": "AOM-PLS-DA"}


def predict(method, axis, X, y, groups, X_new):
    return Recipe(method).fit(Spectra(X, axis, labels=y, groups=groups)).predict(X_new)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--methods", default=",".join(METHODS))
    parser.add_argument("--sets", default="")
    parser.add_argument("--no-yardstick", action="store_true")
    arguments = parser.parse_args()
    methods = arguments.methods.split(",")
    index = json.loads((SHARED / "data" / "index.json").read_text(encoding="utf-8"))
    peers = {}
    if not arguments.no_yardstick:
        peers["yardstick"] = runpy.run_path(str(SHARED / "tools" / "yardstick.py"))["yardstick"]
        warnings.filterwarnings("ignore", module="sklearn")

    print_row("Set", *methods, *peers, *RECORDED.values())
    print_row("---", *["---:"] * (len(methods) + len(peers) + len(RECORDED)))
    errors, seconds = [], []
    for name, data in public_sets(arguments.sets.split(",")).items():
        predictors = [partial(predict, method, data["axis"]) for method in methods]
        runs = [timed(partial(error_rate, data, run)) for run in (*predictors, *peers.values())]
        seconds.append([time for time, _ in runs])
        errors.append([error for _, error in runs] + [index[name]["error"][p] for p in RECORDED])
        print_row(name, *(f"{error:.1%}" for error in errors[-1]))
    print_row("**Mean error**", *(f"**{error:.2%}**" for error in np.mean(errors, axis=0)))
    totals = (f"{total:.0f} s" for total in np.sum(seconds, axis=0))
    print_row("Time in all", *totals, *[""] * len(RECORDED))


if __name__ == "__main__":
    main()
