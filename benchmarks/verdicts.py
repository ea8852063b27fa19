"""The default model's verdicts on the public sets, as means over new splits.

    python benchmarks/verdicts.py [TRIAL ...] [--sets olive,meat] [--seeds 11,12,13]

Seeds 0 to 3 were used to choose the defaults.
"""

import argparse

import numpy as np
import pandas as pd
from common import shared_trials

import bandwise as bw

trials = shared_trials()


def unseen(data):
    """How often a class that was left out passes: as `train` estimates it, and by real refits."""
    if len(set(data.y)) < 3:
        return {}
    spectra = data.labelled(next(data.deal())[0])
    estimated = bw.train(spectra, validate=False).challenge.shares["identified"]
    refitted = bw.train(spectra, validate=False, challenge=True).challenge.shares["identified"]
    return {"estimated": estimated, "refitted": refitted, "off by": abs(estimated - refitted)}


def genuine(data):
    """The share of each verdict for pure samples, and whether their probabilities are right."""
    folds = list(data.deal())
    answers = pd.concat(data.answers(data.train(train), data.X[test]) for train, test in folds)
    answers["right"] = answers["label"] == data.y[np.concatenate([test for _, test in folds])]
    row = {verdict: trials.share(answers, verdict) for verdict in VERDICTS}
    for verdict in ("identified", "ambiguous"):
        given = answers[answers["verdict"] == verdict]
        row[f"{verdict}: probability"] = given["probability"].mean()
        row[f"{verdict}: right"] = given["right"].mean()
    return row


VERDICTS = ("identified", "ambiguous", "mixture", "unknown", "unusable")
SHARED_TRIALS = (
    trials.verdicts,
    trials.disturbed,
    trials.unmarked,
    trials.blends,
    trials.one_class,
)


def main():
    by_name = {trial.__name__: trial for trial in (*SHARED_TRIALS, genuine, unseen)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("trials", nargs="*", default=list(by_name), help=", ".join(by_name))
    parser.add_argument("--sets", default="")
    parser.add_argument("--seeds", default="11,12,13")
    arguments = parser.parse_args()
    for name in arguments.trials:
        trial = by_name[name]
        paths = trials.TRIALS.get(trial, trials.CLASSIFIED)
        paths = [path for path in paths if path.stem.startswith(tuple(arguments.sets.split(",")))]
        runs = [trials.run(trial, paths, int(seed)) for seed in arguments.seeds.split(",")]
        table = 100 * pd.concat(runs).groupby(level=0, sort=False).mean()
        print(f"\n{name}, in percent\n{table.round(1).to_string(na_rep='')}", flush=True)


if __name__ == "__main__":
    main()
