from dataclasses import replace

import numpy as np

from bandwise.verdicts.findings import Findings
from bandwise.verdicts.pooling import pooled

CLASSES = np.array(["pork", "turkey"])


def found(best, shares):
    shares = np.array(shares, dtype=float)
    return replace(
        Findings.blank(len(best), 2),
        probabilities=np.eye(2)[best],
        strangeness=np.zeros(len(best)),
        mixed_with=np.where(shares > 0, 1 - np.array(best), -1),
        mixed_share=shares,
    )


def test_the_larger_part_of_a_mixture_is_its_label():
    table = found([0, 0], [0.3, 0.7]).table(CLASSES)
    assert table[["label", "mixed_with"]].to_numpy().tolist() == [[*CLASSES], [*CLASSES[::-1]]]
    np.testing.assert_allclose(table["mixed_share"], 0.3)
    assert table["reason"][1] == "like 'turkey' with about 30% of 'pork'"


def test_a_replicate_of_another_class_is_not_hidden_by_mixtures():
    sample = pooled(found([0, 0, 1], [0.3, 0.3, 0]), np.zeros(3, dtype=int), CLASSES)
    assert sample.table(CLASSES)["reason"][0] == "its replicates disagree: 2 mixture, 1 'turkey'"
