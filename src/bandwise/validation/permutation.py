"""Whether an accuracy could be luck: the same validation, with the labels shuffled."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from bandwise.utils.codes import codes_of
from bandwise.utils.parallel import spread
from bandwise.utils.progress import Progress, silent
from bandwise.validation.splits import class_counts


@dataclass(frozen=True, eq=False)
class PermutationTest:
    accuracy: float
    shuffled: np.ndarray
    """The accuracy under each permutation."""

    @property
    def p_value(self) -> float:
        return float(1 + np.sum(self.shuffled >= self.accuracy)) / (1 + len(self.shuffled))

    def to_json(self) -> dict[str, Any]:
        return {
            "n": len(self.shuffled),
            "p_value": self.p_value,
            "accuracy": self.accuracy,
            "shuffled": self.shuffled.tolist(),
        }


def shuffle_labels(labels: np.ndarray, groups: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """Groups of one class trade labels whole. A group that spans classes shuffles its own."""
    codes = codes_of(groups)
    classes_per_group = np.count_nonzero(class_counts(labels, codes), axis=1)
    pure = classes_per_group == 1
    _, first_rows = np.unique(codes, return_index=True)
    label_of_group = labels[first_rows]
    label_of_group[pure] = rng.permutation(label_of_group[pure])
    by_group = np.argsort(codes, kind="stable")
    shuffled_in_group = np.lexsort((rng.random(len(codes)), codes))
    within = np.empty_like(labels)
    within[by_group] = labels[shuffled_in_group]
    return np.where(pure[codes], label_of_group[codes], within)


def permutation_test(
    accuracy: Callable[[np.ndarray], float],
    labels: np.ndarray,
    groups: np.ndarray,
    count: int,
    seed: int,
    progress: Progress = silent,
) -> PermutationTest:
    """Compare `accuracy(labels)` with its values for `count` shuffles."""

    def run(number: int) -> float:
        if number == 0:
            return accuracy(labels)
        rng = np.random.default_rng([seed, number])
        return accuracy(shuffle_labels(labels, groups, rng))

    observed, *shuffled = spread(run, range(count + 1), progress=progress, stage="Permuting")
    return PermutationTest(observed, np.array(shuffled))
