"""The usual ways to give a verdict, in the trials of `verdicts.py` and on the same splits.

python benchmarks/peers.py [--seeds 21,22]
"""

import argparse
from unittest.mock import patch

import numpy as np
import pandas as pd
from common import SEEDS, shared_trials

import bandwise as bw

trials = shared_trials()


class Peer:
    """Stands for a model in the trials."""

    def __init__(self, spectra, validate=False):
        self.values, self.labels = spectra.values, spectra.labels

    def updated(self, spectra, validate=False):
        values, labels = (
            np.vstack([self.values, spectra.values]),
            np.r_[self.labels, spectra.labels],
        )
        return type(self)(bw.Spectra(values, spectra.axis, labels=labels))

    def identify(self, spectra):
        labels, sure = self.answers(spectra.values)
        return pd.DataFrame({"label": labels, "verdict": np.where(sure, "identified", "unknown")})


class Simca(Peer):
    """A sample is identified if the data-driven SIMCA of exactly one class accepts it."""

    def answers(self, values):
        classes, counts = np.unique(self.labels, return_counts=True)
        classes = classes[counts >= 3]
        members = [self.values[self.labels == label] for label in classes]
        with np.errstate(all="ignore"):  # a small class may leave no residual
            accepted = np.array([trials.simca_accepts(known, values) for known in members])
        return classes[accepted.argmax(axis=0)], accepted.sum(axis=0) == 1


class Correlation(Peer):
    """A sample is identified as its best match, from a first-derivative correlation of 0.7."""

    def answers(self, values):
        hits = trials.correlations(values, self.values)
        return self.labels[hits.argmax(axis=1)], hits.max(axis=1) >= 0.7


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", default=SEEDS)
    seeds = [int(seed) for seed in parser.parse_args().seeds.split(",")]
    for trial in (trials.verdicts, trials.blends, trials.elsewhere):
        means = {}
        for peer in (Simca, Correlation):
            with patch.object(bw, "train", peer), patch.object(bw, "update", peer.updated):
                runs = [trials.run(trial, trials.TRIALS[trial], seed) for seed in seeds]
            means[peer.__name__] = 100 * pd.concat(runs).loc[["mean"]].mean()
        print(f"\n{trial.__name__}, in percent\n{pd.DataFrame(means).round(1)}", flush=True)


if __name__ == "__main__":
    main()
