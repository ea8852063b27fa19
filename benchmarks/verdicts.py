"""The default model's verdicts on the public sets, as means over new splits.

    python benchmarks/verdicts.py [TRIAL ...] [--sets olive,meat] [--seeds 21,22]

Seeds 0 to 3 were used to choose the defaults.
"""

import argparse

import numpy as np
import pandas as pd
from common import SEEDS, shared_trials

import bandwise as bw

trials = shared_trials()


def unseen(data):
    """How often a class that was left out passes: as `train` estimates it, and by real refits."""
    if len(set(data.y)) < 4:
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


def updated(data):
    """What `update` does to the first instrument, and to classes with no local sample."""
    rows = []
    for here, there in data.data["moves"]:
        old, new = (np.flatnonzero(data.data["domain"] == name) for name in (here, there))
        train, first = split_samples(data, old, lambda count: min(2 * count // 3, 40))
        local, test = split_samples(data, new[np.isin(data.y[new], data.y[train])], lambda _: 3)
        some = data.rng.permutation(np.unique(data.y[local]))[::2]
        others = test[~np.isin(data.y[test], some)]
        model = data.train(train)
        whole = bw.update(model, data.labelled(local), validate=False)
        half = bw.update(model, data.labelled(local[np.isin(data.y[local], some)]), validate=False)
        first = first[~np.isin(data.groups[first], data.groups[local])]
        cases = {
            "first, before": (model, first),
            "first, after": (whole, first),
            "no local sample, before": (model, others),
            "no local sample, after": (half, others),
        }
        rows.append({})
        for name, (fitted, tested) in cases.items():
            answers = data.answers(fitted, data.X[tested])
            rows[-1][name] = right = trials.named(answers, data.y[tested])
        rows[-1]["no local sample, wrong"] = trials.share(answers, "identified") - right
    return pd.DataFrame(rows).mean().to_dict()


def split_samples(data, rows, how_many):
    """Of each class with four samples or more, some whole samples and the rest."""
    chosen, rest = [], []
    for label in np.unique(data.y[rows]):
        own = rows[data.y[rows] == label]
        samples = data.rng.permutation(np.unique(data.groups[own]))
        if len(samples) >= 4:
            taken = np.isin(data.groups[own], samples[: how_many(len(samples))])
            chosen.append(own[taken])
            rest.append(own[~taken])
    return np.concatenate(chosen), np.concatenate(rest)


VERDICTS = ("identified", "ambiguous", "mixture", "unknown", "unusable")
SHARED_TRIALS = (
    trials.verdicts,
    trials.disturbed,
    trials.unmarked,
    trials.blends,
    trials.one_class,
    trials.elsewhere,
)


def main():
    by_name = {trial.__name__: trial for trial in (*SHARED_TRIALS, genuine, unseen, updated)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("trials", nargs="*", default=list(by_name), help=", ".join(by_name))
    parser.add_argument("--sets", default="")
    parser.add_argument("--seeds", default=SEEDS)
    arguments = parser.parse_args()
    for name in arguments.trials:
        trial = by_name[name]
        paths = trials.TRIALS.get(
            trials.elsewhere if trial is updated else trial, trials.CLASSIFIED
        )
        paths = [path for path in paths if path.stem.startswith(tuple(arguments.sets.split(",")))]
        runs = [trials.run(trial, paths, int(seed)) for seed in arguments.seeds.split(",")]
        table = 100 * pd.concat(runs).groupby(level=0, sort=False).mean()
        print(f"\n{name}, in percent\n{table.round(1).to_string(na_rep='')}", flush=True)


if __name__ == "__main__":
    main()
